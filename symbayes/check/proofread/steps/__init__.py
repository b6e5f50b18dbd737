"""Reading one step as its author may have meant it."""
