"""Exact values whose fractions may be too long to read, shown exactly, in decimals, or both."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sympy as sp

from symbayes.algebra.decimals import decimal
from symbayes.core.numbers import from_flint
from symbayes.notation.display import Beside, Digits, Plus, shortened
from symbayes.notation.plain import plain
from symbayes.working.steps import Chain, Step, Table, Words

Parts = dict[Any, Any]  # the coefficient of each term; the constant's term is 1

_LONGEST = 120  # characters of an exact value that are worth showing
_MOST_TERMS = 6  # on one line
_MOST_ROWS = 24
_WIDEST = 4  # a matrix on one line


def rounded(value: Any) -> Any:
    """A number's certified decimals; anything else as it is."""
    if isinstance(value, sp.MatrixBase):
        return sp.ImmutableMatrix(*value.shape, [rounded(entry) for entry in value.flat()])
    is_short = value.is_Integer and abs(value.p) < 10**6
    return Digits(decimal(value)) if value.is_number and not is_short else value


def _relation(values: Iterable[Any]) -> str:
    """Whether the decimals are the values themselves."""
    return "=" if all(v.is_Rational and sp.Rational(decimal(v)) == v for v in values) else "≈"


def _is_readable(values: Sequence[Any]) -> bool:
    bits = sum(n.p.bit_length() + n.q.bit_length() for value in values for n in value.atoms(sp.Rational))
    return bits < 3 * _LONGEST or not all(value.is_number for value in values)


def in_order(parts: Parts) -> Parts:
    """Higher powers first, and the constant last."""
    return dict(sorted(parts.items(), key=lambda part: (part[0] == 1, part[0].is_Symbol)))


def as_sum(parts: Parts) -> Any:
    return sp.Add(*(_times(coefficient, term) for term, coefficient in parts.items()))


def _times(coefficient: Any, term: Any) -> Any:
    """A fraction before a monomial is already in SymPy's form, which `*` takes long to find out."""
    factors = sp.Mul.make_args(term)
    if coefficient.is_Rational and coefficient.q > 1 and all(f.as_base_exp()[0].is_Symbol for f in factors):
        return sp.Mul(coefficient, *factors, evaluate=False)
    return coefficient * term


def _in_decimals(parts: Parts) -> Plus:
    terms = []
    for term, coefficient in in_order(parts).items():
        text = decimal(coefficient)
        size = Digits(text.lstrip("-"))
        body = size if term == 1 else term if text.lstrip("-") == "1" else Beside(size, term)
        terms.append(sp.Mul(-1, body, evaluate=False) if text[0] == "-" else body)
    return Plus(*terms or [0])


def value_steps(chain: Chain, value: Any, rule: str, reason: str | Words = "") -> Iterator[Step]:
    """End a chain on a number or a matrix, if it is small enough to show."""
    entries = value.flat() if value.is_Matrix else [value]
    if not value.is_Matrix or max(value.shape) <= _WIDEST or (value.cols == 1 and value.rows <= 2 * _WIDEST):
        is_readable = _is_readable(entries)
        if is_readable:
            chain.equals(value, rule, reason)
        if all(entry.is_number for entry in entries) and not (is_readable and len(plain(value)) < 24):
            chain.then(_relation(entries), rounded(value), "decimal", "" if is_readable else reason)
    yield from chain


def sum_steps(chain: Chain, parts: Parts, rule: str, reason: str | Words = "") -> Iterator[Step]:
    """End a chain on a polynomial, or follow it with a table of its coefficients."""
    values = list(parts.values())
    is_numeric = all(value.is_number for value in values)
    if is_numeric and len(parts) > _MOST_TERMS:
        yield from chain
        yield from coefficient_tables(("The coefficients of ", chain.left, ":"), {"coefficient": parts})
        return
    if is_readable := _is_readable(values):
        chain.equals(as_sum(parts), rule, reason)
    if is_numeric and not all(value.is_Rational and value.q < 100 and is_readable for value in values):
        chain.then(_relation(values), _in_decimals(parts), "decimal", "" if is_readable else reason)
    yield from chain


def coefficient_tables(reason: Words, functions: dict[Any, Parts]) -> Iterator[Step]:
    terms = in_order({term: None for parts in functions.values() for term in parts})
    rows = [[term, *(parts.get(term, sp.S.Zero) for parts in functions.values())] for term in terms]
    return number_tables("coefficients", reason, ["term", *functions], rows, widest=3)


def number_tables(
    rule: str, reason: Words, header: Sequence[Any], rows: Sequence[Sequence[Any]], widest: int = 5
) -> Iterator[Step]:
    """Rows of a name and exact numbers, in decimals, in as many tables as their width needs."""
    rows = shortened(list(rows), _MOST_ROWS, gap=["…"] * len(header))
    for start in range(1, len(header), widest):
        part = slice(start, start + widest)
        cells = tuple(
            (row[0], *(v if isinstance(v, str) else rounded(from_flint(v)) for v in row[part]))
            for row in rows
        )
        yield Table(rule, reason if start == 1 else (), (header[0], *header[part]), cells)
