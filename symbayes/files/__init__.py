"""Problem files and tables, read into located values."""
