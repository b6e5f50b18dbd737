"""Each result again, by brute force in floating point. No kernel, conjugacy or closed form is used."""

from symbayes.derive.recompute.results import Agreement, recompute

__all__ = ["Agreement", "recompute"]
