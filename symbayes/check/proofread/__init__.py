"""Judging each `=`, `≈` and `∝` of a document. A false alarm costs more than a miss."""
