"""Steps and derivations, and their layout as text, Markdown and LaTeX."""
