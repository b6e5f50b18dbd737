"""Splitting expressions into kernels, deciding signs, and certified numerics."""
