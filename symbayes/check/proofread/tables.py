"""A Bayes table as the links that it implies: each product, the total, and each posterior."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from symbayes.files.documents.chains import Step
from symbayes.files.documents.reading import Chain, Table

_PRIOR = r"prior|事前|先验|先驗|사전|априор|tiên nghiệm"
_LIKELIHOOD = r"likeli|vraisembl|verosimil|verossimil|尤度|似然|우도|가능도|правдоподоб"
_POSTERIOR = r"posterior|postérieur|事後|后验|後驗|사후|апостериор|hậu nghiệm"
_PRODUCT = r"product|produ[ik]t|numerator|joint|unnormali|un-normali|同時|積|联合|乘积"
_TOTAL = re.compile(r"total|sum|gesamt|Σ|合計|計|合计|总|합계|итого", re.IGNORECASE)
_PROBABILITY = re.compile(r"[Pp]r?\}?\s*(?:\\left)?\(")
_DECIMAL = re.compile(r"[0-9]*\.[0-9]+")
_BY_HAND = 6  # rows
_BAR = re.compile(r"\||\\mid")


class Column(NamedTuple):
    """The links of one column. If every one of several fails, the column is not what it seemed."""

    title: str
    chains: list[Chain]


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]


def columns(table: Table) -> Iterator[Column]:
    roles = _roles(table.rows[0][1])
    rows, totals, is_whole = _body(table, roles)
    if not {"prior", "likelihood"} <= set(roles.values()) or len(rows) < 2:
        return

    def link(line: int, computed: str, written: str, partial: bool = False) -> Chain:
        steps = Step(computed, line, partial=partial), Step(written, line, "=")
        return Chain(table.passage, table.position, table.section, steps)

    def product(row: _Row) -> str:
        return rf"({row.cells['prior']}) \cdot ({row.cells['likelihood']})"

    is_whole &= not any(re.fullmatch(r"0?\.00+", row.cells["likelihood"]) for row in rows)  # rounded away
    products = [row.cells.get("product") or product(row) for row in rows]
    total = " + ".join(f"({text})" for text in products)
    yield Column(
        "prior × likelihood",
        [link(r.line, product(r), r.cells["product"]) for r in rows if "product" in r.cells],
    )
    if totals and "product" in totals.cells:
        yield Column("the total", [link(totals.line, total, totals.cells["product"], not is_whole)])
        total, is_whole = totals.cells["product"], True
    shares = [(row, rf"\frac{{{text}}}{{{total}}}") for row, text in zip(rows, products, strict=True)]
    yield Column(
        "the posterior",
        [
            link(r.line, share, r.cells["posterior"], not is_whole)
            for r, share in shares
            if "posterior" in r.cells
        ],
    )
    restated = [row for row in rows if {"posterior", "decimal"} <= row.cells.keys()]
    yield Column(
        "the decimal", [link(r.line, f"1 × {r.cells['posterior']}", r.cells["decimal"]) for r in restated]
    )


def rounded_inputs(table: Table) -> set[str]:
    """Priors that do not total 1 were rounded, as was all of a long table, which a program printed."""
    rows = _body(table, _roles(table.rows[0][1]))[0]
    priors = [row.cells["prior"] for row in rows]
    cells = [cell for row in rows for cell in row.cells.values()] if len(rows) > _BY_HAND else priors
    if len(rows) <= _BY_HAND and all(map(_DECIMAL.fullmatch, priors)) and sum(map(Decimal, priors)) == 1:
        return set()
    return {str(Decimal(cell)) for cell in cells if _DECIMAL.fullmatch(cell)}


def _roles(header: list[str]) -> dict[int, str]:
    """The first prior, likelihood, product and posterior from the left, by their names or their notation."""
    roles: dict[int, str] = {}
    for i, title in enumerate(header):
        role = _role(title.casefold(), "likelihood" in roles.values())
        if role in roles.values() and "posterior" not in roles.values() and role != "product":
            return {}  # as with two likelihoods
        if role and role not in roles.values():
            roles[i] = role
    return roles


def _role(title: str, is_late: bool) -> str | None:
    prior, likelihood = (re.search(words, title) for words in (_PRIOR, _LIKELIHOOD))
    probabilities = len(_PROBABILITY.findall(title))
    if title == "decimal":
        return title
    if re.search("log|odds|ratio", title):
        return None
    if re.search(_PRODUCT, title) or (prior and likelihood):
        return "product"
    if re.search(_POSTERIOR, title):
        return "posterior"
    if prior or likelihood:
        return "prior" if prior else "likelihood"
    if probabilities > 1 or (probabilities and is_late and not _BAR.search(title)):
        return "product"
    if probabilities and _BAR.search(title):
        return "posterior" if is_late else "likelihood"
    return "prior" if probabilities else None


def _body(table: Table, roles: dict[int, str]) -> tuple[list[_Row], _Row | None, bool]:
    """The hypotheses, the row of totals, and whether no row was left out or unreadable."""
    rows, totals, is_whole = [], None, True
    for line, cells in table.rows[1:]:
        named = {role: _result(cells[i]) for i, role in roles.items() if i < len(cells)}
        row = _Row(
            line,
            {role: text for role, text in named.items() if re.search(r"\d|\\(?![a-z]?dots)|\b[a-z]\b", text)},
        )
        if any(_PROBABILITY.search(text) for text in named.values()) and not rows:
            continue  # a second header
        if _TOTAL.search(cells[0]) or (line == table.rows[-1][0] and "likelihood" not in row.cells):
            totals = row
        elif "prior" in row.cells and "likelihood" in row.cells:
            rows.append(row)
        else:
            is_whole = False
    return rows, totals, is_whole


def _result(cell: str) -> str:
    """The last step of a cell that shows its working."""
    return re.split(r"=|≈|\\approx", cell)[-1].strip() if not _PROBABILITY.search(cell) else cell
