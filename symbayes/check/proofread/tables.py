"""A Bayes table as the links that it implies: each product, the total, and each posterior."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.judge import judge
from symbayes.check.proofread.links import Judgement, Verdict, unchecked
from symbayes.check.proofread.memory import Memory
from symbayes.files.documents.chains import Step
from symbayes.files.documents.reading import Chain, Table

_PRIOR = r"prior|事前|先验|先驗|사전|априор|tiên nghiệm"
_LIKELIHOOD = r"likeli|vraisembl|verosimi|verossimil|尤度|似然|우도|가능도|правдоподоб"
_POSTERIOR = r"posterior|postérieur|事後|后验|後驗|사후|апостериор|hậu nghiệm"
_PRODUCT = r"product|produ[ik]t|prodotto|numerator|joint|unnormali|un-normali|同時|積|联合|乘积"
_TOTAL = re.compile(r"total|sum|gesamt|Σ|合計|計|合计|总|합계|итого", re.IGNORECASE)
_PROBABILITY = re.compile(r"[Pp]r?\}?\s*(?:\\left)?\(")
_DECIMAL = re.compile(r"[0-9]*\.[0-9]+")
_VALUE = re.compile(r"\d|\\(?![a-z]?dots)|\b[a-z]\b")
_BAR = re.compile(r"\||\\mid")
_BY_HAND = 6  # rows
_LONGEST = 200  # rows that are totalled

Row = dict[str, Step]  # by each column's role
Pair = tuple[Step, Step]  # what an entry should be, and what it is


class _Body(NamedTuple):
    rows: list[Row]
    totals: Row
    is_whole: bool  # no row was left out or unreadable


def judged(table: Table, memory: Memory) -> Iterator[tuple[Claim, Judgement]]:
    """Column by column. Only the first with a slip is blamed, since the others rest on it."""

    def claim(computed: Step, written: Step) -> Claim:
        steps = Step("", written.line), replace(computed, relation="="), replace(written, relation="=")
        return Claim(Chain(table.passage, table.position, table.section, steps), 1, memory)

    def all_are(verdict: Verdict, pairs: list[Pair]) -> bool:
        return all(judge(claim(*pair)).verdict == verdict for pair in pairs)

    body, is_spoilt = _body(table), False
    memory.rounded |= _rounded_inputs(body.rows)
    for title, pairs in _columns(body) if len(body.rows) > 1 else ():
        found = [(claim(*pair), judge(claim(*pair))) for pair in pairs]
        failures = sum(judgement.verdict == Verdict.WRONG for _, judgement in found)
        reversed_ = [(ours[0], theirs[1]) for ours, theirs in zip(pairs, reversed(pairs), strict=True)]
        is_misread = failures == len(pairs) > 1 and not all_are(Verdict.RIGHT, reversed_)
        for one, judgement in found:
            if judgement.verdict == Verdict.WRONG and (is_misread or is_spoilt):
                yield (
                    one,
                    unchecked("it rests on a slip in the table" if is_spoilt else f"this may not be {title}"),
                )
            else:
                yield one, judgement._replace(reason=f"for {title}, {judgement.reason}")
        is_spoilt |= failures > 0


def _columns(body: _Body) -> Iterator[tuple[str, list[Pair]]]:
    rows = body.rows

    def column(role: str, formulas: list[str], partial: bool = False) -> list[Pair]:
        pairs = zip(formulas, rows, strict=True)
        return [
            (Step(text, row[role].line, partial=partial), row[role]) for text, row in pairs if role in row
        ]

    worked = [rf"({row['prior'].text}) \cdot ({row['likelihood'].text})" for row in rows]
    yield "prior × likelihood", column("product", worked)
    products = [
        row["product"].text if "product" in row else text for row, text in zip(rows, worked, strict=True)
    ]
    total = " + ".join(f"({text})" for text in products[:_LONGEST])
    is_rounded_away = any(re.fullmatch(r"0?\.00+", row["likelihood"].text) for row in rows)
    is_partial = not body.is_whole or is_rounded_away or len(rows) > _LONGEST
    if written := body.totals.get("product"):
        yield "the total", [(Step(total, written.line, partial=is_partial), written)]
        total, is_partial = written.text, False
    yield (
        "the posterior",
        column("posterior", [rf"\frac{{{text}}}{{{total}}}" for text in products], is_partial),
    )
    if all("posterior" in row for row in rows):
        yield "the decimal", column("decimal", [f"1 × {row['posterior'].text}" for row in rows])


def _rounded_inputs(rows: list[Row]) -> set[str]:
    """Priors that do not total 1 were rounded, as was all of a long table, which a program printed."""
    priors = [row["prior"].text for row in rows]
    cells = [cell.text for row in rows for cell in row.values()] if len(rows) > _BY_HAND else priors
    if len(rows) <= _BY_HAND and all(map(_DECIMAL.fullmatch, priors)) and sum(map(Decimal, priors)) == 1:
        return set()
    return {str(Decimal(cell)) for cell in cells if _DECIMAL.fullmatch(cell)}


def _body(table: Table) -> _Body:
    """The hypotheses, whether they run down the table or across it."""
    grid = [[Step(_result(cell), line) for cell in cells] for line, cells in table.rows]
    titles = [table.rows[0][1], [cells[0] for _, cells in table.rows]]
    for header, lines in zip(titles, (grid, zip(*grid, strict=False)), strict=True):
        roles = _roles(header)
        if {"prior", "likelihood"} <= set(roles.values()):
            return _hypotheses([list(line) for line in lines][1:], roles)
    return _Body([], {}, False)


def _hypotheses(lines: list[list[Step]], roles: dict[int, str]) -> _Body:
    rows, totals, is_whole = [], {}, True
    for cells in lines:
        named = {role: cells[i] for i, role in roles.items() if i < len(cells)}
        row = {role: cell for role, cell in named.items() if _VALUE.search(cell.text)}
        if not rows and any(_PROBABILITY.search(cell.text) for cell in named.values()):
            continue  # a second header
        if _TOTAL.search(cells[0].text) or (cells is lines[-1] and "likelihood" not in row):
            totals = row
        elif "prior" in row and "likelihood" in row:
            rows.append(row)
        else:
            is_whole = False
    return _Body(rows, totals, is_whole)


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


def _result(cell: str) -> str:
    """The last step of a cell that shows its working."""
    return re.split(r"=|≈|\\approx", cell)[-1].strip() if not _PROBABILITY.search(cell) else cell
