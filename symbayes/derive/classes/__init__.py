"""Telling classes apart by a feature: discriminants, boundaries and the rate of error."""
