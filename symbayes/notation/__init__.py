"""Text to tree to SymPy, and SymPy back to text and LaTeX. This layer knows no distribution."""
