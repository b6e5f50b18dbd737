"""A formula cut into chains: steps joined by relations, over as many rows as the author took.

The cutting only counts brackets, so a step that is broken LaTeX spoils no other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from symbayes.files.documents.formulas import ENVIRONMENTS
from symbayes.files.documents.macros import argument
from symbayes.files.documents.passages import blank

CLAIMS = {
    **dict.fromkeys(["=", "＝"], "="),
    **dict.fromkeys([r"\approx", r"\simeq", r"\fallingdotseq", r"\doteq", r"\cong", "≈", "≒", "≃"], "≈"),
    **dict.fromkeys([r"\propto", r"\varpropto", "∝"], "∝"),
    **dict.fromkeys([r"\sim", "∼"], "~"),
    **dict.fromkeys([":=", r"\coloneqq", r"\triangleq", r"\equiv", "≡"], ":="),
}
_LAYOUT = re.compile(
    rf"""\\begin\{{aligne?d?at\*?\}}\{{\d\}}|\\(?:begin|end)\{{(?:{ENVIRONMENTS})\*?\}}
    |\\(?:label|tag\*?|hspace\*?|vspace|[hv]?phantom|color|textcolor)\{{[^{{}}]*\}}
    |\\(?:nonumber|notag|displaystyle|textstyle|qedhere|qed|checkmark|blacksquare|square
        |hfill|small|large|Large|hline)(?![A-Za-z])
    |\\(?:left|right)\s*\.
    |(?<=\\\\)\[[-.\d]+\w\w\]|(?<!\\)\\(?:[,;:!> ]|(?=\n))|&nbsp;|&emsp;""",
    re.VERBOSE,
)
_PIECE = re.compile(
    r"""(?P<row>\\\\|\\(?:newline|cr)\b)
    |(?P<open>[(\[{（]|\\\{|\\begin\{\w+\*?\}|\\(?:langle|lbrace)\b)
    |(?P<close>[)\]}）]|\\\}|\\end\{\w+\*?\}|\\(?:rangle|rbrace)\b)
    |(?P<marked>\\(?:overset|stackrel|underset)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*(?:\{\s*(?:=|\\[a-z]+)\s*\}|=))
    |(?P<relation>\\not\s*(?:=|\\[a-z]+)|<=|>=|:=|=:|==|(?<=\s)!=|[=＝≈≒≃∝∼≡<>≤≥≠∈]|\\(?:approx|simeq|fallingdotseq
        |doteq|cong|(?:var)?propto|sim|coloneqq|triangleq|equiv|[lg]eq?q?|[lg]eqslant|[lg]t|neq?|in|ll|gg
        |subset(?:eq)?|to|rightarrow|leftarrow|gets|mapsto)(?![A-Za-z]))
    |(?P<stop>=>|[;；⇒⇔∴∵]|\\(?:(?:Left)?[Rr]ightarrow|Long(?:left)?rightarrow|implies|iff|therefore|because|forall)
        (?![A-Za-z]))
    |(?P<gap>\\q?quad(?![A-Za-z]))
    |(?P<column>&)
    |(?P<words>\\(?:text(?:rm|it|bf|normal)?|mbox|(?:short)?intertext)\s*(?=\{))
    |(?P<other>\\[A-Za-z]+|\\.|\S)""",
    re.VERBOSE | re.DOTALL,
)
_OPERATORS = {"+", "-", "−", "*", "/", "×", r"\times", r"\cdot", r"\pm", r"\div"}
_ROW_OF_A_CHAIN = re.compile(r"\s*&?\s*(?:=|\\approx|\\propto)")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)|[，、:]|\.(?=\s+\S)")


@dataclass(frozen=True)
class Step:
    """One member of a chain, and the relation before it. A `partial` one may not be all that was meant."""

    text: str
    line: int
    relation: str = ""
    partial: bool = False
    starts_row: bool = False


class _Piece(NamedTuple):
    kind: str
    text: str
    line: int


@dataclass
class _Clause:
    """A stretch of one row that nothing separates."""

    pieces: list[_Piece] = field(default_factory=list)
    aligned: bool = False
    partial: bool = False

    @property
    def has_relation(self) -> bool:
        return any(piece.kind == "relation" for piece in self.pieces)


def chains(text: str, line: int) -> list[list[Step]]:
    """The chains of a formula that starts on `line`. One that carries on has an empty first step."""
    text = _LAYOUT.sub(lambda layout: blank(layout[0]), _unboxed(text).replace("&amp;", "&"))
    runs: list[list[_Piece]] = []
    main: list[_Piece] | None = None
    for row in _rows(list(_pieces(text, line))):
        clauses = _clauses(row)
        if not clauses:
            continue
        if _is_note(row):
            runs += [clause.pieces for clause in clauses]
            continue
        first = clauses[0]
        if main is not None and (glue := _glue(main, first, row)) is not None:
            main += [*glue, *first.pieces]
            first.pieces = main
        runs += [clause.pieces for clause in clauses if clause.pieces is not main]
        main = _carried_on(clauses)
    return [chain for run in runs for chain in _at_commas(_steps(run))]


def _unboxed(text: str) -> str:
    """Without boxes, and without an `array` that only aligns rows, since either may hold relations."""
    for box in re.finditer(r"\\boxed\s*(?=\{)", text):
        _, end = argument(text, box.end())
        if end > box.end():
            inside = text[box.end() + 1 : end - 1]
            text = f"{text[: box.start()]}{blank(box[0])} {inside} {text[end:]}"
    array = re.fullmatch(r"(\s*\\begin\{array\}\s*\{[lcr ]*\})(.*=.*)\\end\{array\}\s*", text, re.DOTALL)
    return blank(array[1]) + array[2] if array else text


def _pieces(text: str, line: int) -> Iterator[_Piece]:
    """The signs outside all brackets; whatever is inside is `other`."""
    depth = at = 0
    while match := _PIECE.search(text, at):
        kind, end = match.lastgroup or "", match.end()
        if kind == "words":
            end = argument(text, end)[1]
        if kind == "row" and _ROW_OF_A_CHAIN.match(text, end):
            depth = 0
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        if depth or kind == "close":
            kind = "other"
        start = line + text.count("\n", at, match.start())
        yield _Piece("relation" if kind == "marked" else kind, text[at:end], start)
        line, at = line + text.count("\n", at, end), end


def _rows(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    cuts = [-1, *(i for i, piece in enumerate(pieces) if piece.kind == "row"), len(pieces)]
    return (pieces[start + 1 : end] for start, end in pairwise(cuts))


def _is_note(row: list[_Piece]) -> bool:
    """A reason that is set beneath its step, which the chain then runs past."""
    indent = list(takewhile(lambda piece: piece.kind in ("column", "gap"), row))
    first = row[len(indent)]
    is_set_in = any(piece.kind == "gap" for piece in indent) or len(indent) > 1
    has_words = any(piece.kind == "words" for piece in row)
    return is_set_in and has_words and not _binds(first) and first.text.strip() not in ("(", "[", r"\left")


def _binds(piece: _Piece | None) -> bool:
    return piece is not None and (piece.kind == "relation" or piece.text.strip() in _OPERATORS)


def _clauses(row: list[_Piece]) -> list[_Clause]:
    clauses, columns = [_Clause()], 0
    for i, piece in enumerate(row):
        clause = clauses[-1]
        before = clause.pieces[-1] if clause.pieces else None
        after = next((p for p in row[i + 1 : i + 6] if p.kind not in ("gap", "column")), None)
        bound = _binds(before) or _binds(after)
        if piece.kind == "column":
            columns += 1
            clause.aligned |= columns == 1
        if piece.kind in ("gap", "column") and (bound or (piece.kind == "column" and columns == 1)):
            continue
        if piece.kind in ("gap", "column", "stop"):
            clauses.append(_Clause())
        elif piece.kind == "words" and not bound and _is_remark(piece, before, after):
            is_quantity = bool(clause.pieces) and not clause.has_relation  # as in `3 \text{ out of } 4 = …`
            clauses.append(_Clause([_Piece("partial", "", piece.line)] if is_quantity else []))
        else:
            clause.pieces.append(piece)
    return [clause for clause in clauses if clause.pieces]


def _is_remark(piece: _Piece, before: _Piece | None, after: _Piece | None) -> bool:
    """Whether words are prose, and neither a name such as `\\text{Var}` nor a unit."""
    words = piece.text.partition("{")[2][:-1].strip()
    if words.startswith(("(", "[", ",", ".")) or words in (
        "and",
        "so",
        "where",
        "if",
        "for",
        "with",
        "since",
    ):
        return True
    if after is not None and after.text.strip() in ("(", "[", r"\left", "_", "^"):
        return False
    return before is None or before.text.strip() in (",", ".") or len(words.split()) > 2


def _glue(main: list[_Piece], first: _Clause, row: list[_Piece]) -> list[_Piece] | None:
    """What joins a row to the chain above it, or None if the row starts afresh."""
    head = first.pieces[0]
    if head.kind == "relation":
        return [_Piece("row", "", head.line)]
    if _binds(main[-1]):
        if main[-1].text.strip() == head.text.strip():
            main.pop()  # an operator that is repeated across the break
        return []
    if _binds(head) and (not first.has_relation or any(piece.kind == "gap" for piece in row[:2])):
        return []
    if _binds(head) and head.text.strip() != "-":
        return [_Piece("partial", "", head.line)]
    may_carry_on = not first.has_relation or (_binds(head) and not _aligns_a_relation(row))
    if may_carry_on and main[-1].text.strip() not in (",", "."):
        main.append(_Piece("partial", "", head.line))
        first.pieces.insert(0, _Piece("partial", "", head.line))
    return None


def _aligns_a_relation(row: list[_Piece]) -> bool:
    return any({a.kind, b.kind} == {"column", "relation"} for a, b in pairwise(row))


def _carried_on(clauses: list[_Clause]) -> list[_Piece] | None:
    """The clause that the next row may continue; side notes and further columns never are."""
    related = [clause for clause in clauses if clause.has_relation]
    aligned = [clause for clause in related if clause.aligned]
    candidates = aligned or related or clauses
    return candidates[0].pieces if len(candidates) == 1 else None


def _steps(run: list[_Piece]) -> list[Step]:
    cuts = [i for i, piece in enumerate(run) if piece.kind == "relation"]
    steps = []
    for start, end in pairwise([-1, *cuts, len(run)]):
        pieces, sign = run[start + 1 : end], run[start].text.strip() if start >= 0 else ""
        steps.append(
            Step(
                " ".join("".join(piece.text for piece in pieces).split())
                .lstrip(" ,，、:")
                .rstrip(" .,，。、:"),
                (pieces or run[max(start, 0) :])[0].line,
                CLAIMS.get(sign, sign),
                any(piece.kind == "partial" for piece in pieces),
                start > 0 and run[start - 1].kind == "row",
            )
        )
    # A relation at the end of one row is often repeated at the start of the next.
    return [step for i, step in enumerate(steps) if step.text or i in (0, len(steps) - 1)]


def items(text: str) -> list[str]:
    """The entries of a list that has no brackets. A comma between two digits separates nothing."""
    depth, cuts = 0, [-1]
    for match in _PIECE.finditer(text):
        depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        if depth == 0 and _COMMA.match(text, match.start()):
            cuts.append(match.start())
    return [text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)])]


def _at_commas(steps: list[Step]) -> Iterator[list[Step]]:
    """`a = 1, b = 2` as two chains, while `a = 1/2, 1/4 = 0.5, 0.25` stays one."""
    chain, length = steps[:1], len(items(steps[-1].text))
    if len(steps) > 1 and len(head := items(steps[0].text)) not in (1, length):
        chain = [replace(steps[0], text=head[-1], partial=True)]
    for step in steps[1:-1]:
        entries = items(step.text)
        if len(entries) == 1 or (
            len(entries) == length and not re.search(r"(?<![\\a-z])[A-Za-z]", entries[-1])
        ):
            is_only_comma = sum("," in other.text for other in steps) == 1 and re.search(
                r"[1-9],\d+\D", step.text
            )
            chain.append(replace(step, partial=True) if is_only_comma else step)  # 1+1=2,2+2=4
        else:
            is_doubtful = step.partial or ":" in step.text  # a colon may be a ratio
            yield [*chain, replace(step, text=", ".join(entries[:-1]), partial=is_doubtful)]
            chain = [Step(entries[-1], step.line, partial=is_doubtful)]
    yield chain + steps[1:][-1:]
