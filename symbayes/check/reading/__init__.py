"""From what a student typed to what it claims."""
