"""Exponential families: p(x | θ) = f(x) exp⟨φ(θ), g(x)⟩, with the conjugate prior z(v) exp⟨φ(θ), v⟩."""
