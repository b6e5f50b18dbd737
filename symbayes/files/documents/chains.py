"""A formula cut into chains: steps joined by relations, over as many rows as the author took."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from symbayes.files.documents.pieces import CLAIMS, Piece, items, rows

_SPACING = ("column", "gap")
_CONNECTIVES = ("and", "so", "where", "if", "for", "with", "since")
_LONG_FACTORS = (r"\int", r"\iint", r"\sum", r"\prod", r"\exp")
_MARKED = re.compile(r"\\[a-z]+\s*\{(?P<mark>.*)\}\s*\{?\s*(?P<sign>=|\\[a-z]+)\s*\}?", re.DOTALL)
_LAST_WORD = re.compile(
    r"(?:[})!]|(?<![A-Za-z\\])\w+)(?P<space> +)(?:(?:\\[a-z]+|[A-Za-z])(?:_\w|_\{\w+\})?|[\d.]+)\s*\Z"
)
_DOUBTING_MARK = re.compile(r"[?!:]|[Dd]ef|set|\\(?:Delta|triangle|cdot)|(?<![A-Za-z])[dDpP](?![A-Za-z])")


@dataclass(frozen=True)
class Step:
    """One member of a chain, and the relation before it."""

    text: str
    line: int
    relation: str = ""
    partial: bool = False  # it may not be all that was meant
    starts_row: bool = False
    cites: bool = False  # a reason is written over its relation


@dataclass
class _Clause:
    """A stretch of one row that nothing separates."""

    pieces: list[Piece] = field(default_factory=list)
    aligned: bool = False
    has_relation: bool = False


def chains(text: str, line: int) -> list[list[Step]]:
    """The chains of a formula that starts on `line`. One that carries on has an empty first step."""
    runs: list[list[Piece]] = []
    main: list[Piece] | None = None
    for row in rows(text, line):
        clauses = _clauses(row)
        if not clauses or _is_note(row):
            runs += [clause.pieces for clause in clauses]
            continue
        first = clauses[0]
        if main is not None and (glue := _glue(main, first, row)) is not None:
            main += [*glue, *first.pieces]
            first.pieces = main
        else:
            first.pieces.insert(0, _mark("row", first.pieces[0]))
        runs += [clause.pieces for clause in clauses if clause.pieces is not main]
        main = _carried_on(clauses)
    return [chain for run in runs for chain in _at_commas(_steps(run))]


def _mark(kind: str, at: Piece) -> Piece:
    return Piece(kind, "", at.line)


def _is_note(row: list[Piece]) -> bool:
    """A reason that is set beneath its step, which the chain then runs past."""
    indent = list(takewhile(lambda piece: piece.kind in _SPACING, row))
    first = row[len(indent)]
    is_set_in = any(piece.kind == "gap" for piece in indent) or len(indent) > 1
    has_words = any(piece.kind == "words" for piece in row)
    return is_set_in and has_words and not first.binds and first.sign not in ("(", "[", r"\left")


def _clauses(row: list[Piece]) -> list[_Clause]:
    clauses, columns = [_Clause()], 0
    for i, piece in enumerate(row):
        clause = clauses[-1]
        if piece.kind not in (*_SPACING, "stop", "words"):
            clause.pieces.append(piece)
            clause.has_relation |= piece.kind == "relation"
            continue
        before = clause.pieces[-1] if clause.pieces else None
        after = next((p for p in row[i + 1 : i + 6] if p.kind not in _SPACING), None)
        is_bound = any(neighbour and neighbour.binds for neighbour in (before, after))
        columns += piece.kind == "column"
        if piece.kind == "column" and columns == 1:
            clause.aligned = True
        elif piece.kind == "stop" or (piece.kind in _SPACING and not is_bound):
            clauses.append(_Clause())
        elif piece.kind == "words" and not is_bound and _is_remark(piece, before, after):
            is_quantity = bool(clause.pieces) and not clause.has_relation  # as in `3 \text{ out of } 4 = …`
            clauses.append(_Clause([_mark("partial", piece)] if is_quantity else []))
        elif piece.kind == "words":
            clause.pieces.append(piece)
    return [clause for clause in clauses if clause.pieces]


def _is_remark(piece: Piece, before: Piece | None, after: Piece | None) -> bool:
    """Whether words are prose, and neither a name such as `\\text{Var}` nor a unit."""
    words = piece.text.partition("{")[2][:-1].strip()
    if words.startswith(tuple("([,.)]")) or words in _CONNECTIVES:
        return True
    if after is not None and after.sign.startswith(("(", "[", r"\left", r"\begin", "_", "^")):
        return False
    return before is None or before.sign in (",", ".") or len(words.split()) > 2


def _glue(main: list[Piece], first: _Clause, row: list[Piece]) -> list[Piece] | None:
    """What joins a row to the chain above it, or None if the row starts afresh."""
    head = first.pieces[0]
    if head.kind == "relation":
        return [_mark("row", head)]
    if main[-1].binds:
        if main[-1].sign == head.sign:
            main.pop()  # an operator that is repeated across the break
        return []
    if head.binds and (not first.has_relation or any(piece.kind == "gap" for piece in row[:2])):
        return []
    if head.binds and head.sign != "-":
        return [_mark("partial", head)]
    is_tied = head.binds or _is_another_factor(main, head)
    may_carry_on = not first.has_relation or (is_tied and not _aligns_a_relation(row))
    if may_carry_on and main[-1].sign not in (",", "."):
        main.append(_mark("partial", head))
        first.pieces.insert(0, _mark("partial", head))
    return None


def _is_another_factor(main: list[Piece], head: Piece) -> bool:
    """A product of integrals or sums may break between two of them, with no sign."""
    last_step = takewhile(lambda piece: piece.kind != "relation", reversed(main))
    return head.sign in _LONG_FACTORS and any(piece.sign in _LONG_FACTORS for piece in last_step)


def _aligns_a_relation(row: list[Piece]) -> bool:
    return any({a.kind, b.kind} == {"column", "relation"} for a, b in pairwise(row))


def _carried_on(clauses: list[_Clause]) -> list[Piece] | None:
    """The clause that the next row may continue; side notes and further columns never are."""
    related = [clause for clause in clauses if clause.has_relation]
    aligned = [clause for clause in related if clause.aligned]
    candidates = aligned or related or clauses
    return candidates[0].pieces if len(candidates) == 1 else None


def _steps(run: list[Piece]) -> list[Step]:
    cuts = [i for i, piece in enumerate(run) if piece.kind == "relation"]
    draw = next((i for i in cuts if run[i].sign != "="), 0)
    if draw and CLAIMS.get(run[draw].sign) == "~" and any(piece.kind == "bar" for piece in run[: cuts[0]]):
        cuts = cuts[cuts.index(draw) :]  # the `y = 4` of `θ | y = 4 ~ Beta(5, 2)` is a condition
    steps = []
    for start, end in pairwise([-1, *cuts, len(run)]):
        pieces, sign = run[start + 1 : end], run[start].sign if start >= 0 else ""
        typed = "".join(piece.text for piece in pieces)
        is_doubtful = 0 <= start < end < len(run) and _has_a_doubtful_end(typed, run[end])
        marked = _MARKED.fullmatch(sign)
        cites = bool(marked) and not _DOUBTING_MARK.search(marked["mark"])
        steps.append(
            Step(
                " ".join(typed.split()).lstrip(" ,，、:").rstrip(" .,，。、:"),
                (pieces or run[max(start, 0) :])[0].line,
                CLAIMS.get(marked["sign"] if marked and cites else sign, sign),
                partial=is_doubtful or any(piece.kind == "partial" for piece in pieces),
                starts_row=run[max(start - 1, 0)].kind == "row",
                cites=cites,
            )
        )
    # A relation at the end of one row is often repeated at the start of the next.
    return [step for i, step in enumerate(steps) if step.text or i in (0, len(steps) - 1)]


def _has_a_doubtful_end(typed: str, relation: Piece) -> bool:
    """In `f = 2x \\; x > 0`, only a space parts the formula from its range; and `n != 6` may be `n! = 6`."""
    tail = _LAST_WORD.search(typed[-40:])
    return relation.sign == "!=" or bool(tail and (len(tail["space"]) > 1 or relation.sign not in CLAIMS))


def _at_commas(steps: list[Step]) -> Iterator[list[Step]]:
    """`a = 1, b = 2` as two chains, while `a = 1/2, 1/4 = 0.5, 0.25` stays one."""
    chain, length = steps[:1], len(items(steps[-1].text))
    has_one_comma = sum("," in step.text for step in steps) == 1
    if len(steps) > 1 and steps[1].relation != "~" and len(head := items(steps[0].text)) not in (1, length):
        chain = [replace(steps[0], text=head[-1], partial=True)]
    for step in steps[1:-1]:
        entries = items(step.text)
        is_list = len(entries) == length and not re.search(r"(?<![\\a-z])[A-Za-z]", entries[-1])
        if len(entries) == 1 or is_list:
            is_run_together = has_one_comma and re.search(r"[1-9],\d+\D", step.text)  # 1+1=2,2+2=4
            chain.append(replace(step, partial=True) if is_run_together else step)
        else:
            is_doubtful = step.partial or ":" in step.text  # a colon may be a ratio
            yield [*chain, replace(step, text=", ".join(entries[:-1]), partial=is_doubtful)]
            chain = [Step(entries[-1], step.line, partial=is_doubtful)]
    yield chain + steps[1:][-1:]
