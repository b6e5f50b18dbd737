"""Exact numbers, errors and limits."""
