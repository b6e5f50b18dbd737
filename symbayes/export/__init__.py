"""Documents, laid out in each format."""
