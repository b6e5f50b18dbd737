"""LDA, QDA and projections, from data."""
