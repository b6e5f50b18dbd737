"""Every feature's speed and memory, beside its peer: python -m benchmarks"""
