"""Notebooks, Markdown and LaTeX, read into chains of relations that know where they stand."""
