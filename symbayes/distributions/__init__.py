"""Distributions, the kernels that they declare, and integration by matching those kernels."""
