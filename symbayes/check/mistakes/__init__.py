"""Naming the mistake behind a wrong answer."""

from symbayes.check.mistakes.names import Mistake

__all__ = ["Mistake"]
