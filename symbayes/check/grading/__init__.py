"""Grading a class: each student's marks, a list for a person to look at, and the commonest mistakes."""

from symbayes.check.grading.marks import Grades
from symbayes.check.grading.running import grade

__all__ = ["Grades", "grade"]
