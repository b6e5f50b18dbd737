"""A document's files and cells, with code and comments blanked so that every position holds."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from symbayes.core import limits
from symbayes.core.errors import Place, SymbayesError, located

SUFFIXES = (".ipynb", ".md", ".markdown", ".rmd", ".qmd", ".tex")
CODE = "¤"  # stands where inline code stood, so that a formula which holds some is not read without it

_MARKDOWN_ASIDES = re.compile(
    r"""(?P<ticked>\$`[^`]+`\$)
    |(?P<code>(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)|~~[^~\n]+~~)
    |<!--.*?(?:-->|\Z)|<(?P<tag>pre|code|script|style|del)\b.*?(?:</(?P=tag)>|\Z)
    |\A---\n.*?\n---$|https?://[^\s$]+|^[ ]{0,3}(?:>[ ]?)+(?!\s*[\d\\].*\\\\$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_LATEX_ASIDES = re.compile(
    r"""\\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment|alltt|algorithmic|tikzpicture
        |Sinput|Soutput|Highlighting)\}.*?(?:\\end\{(?P=name)\}|\Z)
    |(?P<code>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]*?(?P=mark)|\\(?:texttt|url|Sexpr|lstinline|sout)\{[^{}]*\})
    |\\iffalse\b.*?(?:\\fi\b|\Z)|\\end\{document\}.*|(?P<kept>\\[\\%])|%[^\n]*""",
    re.VERBOSE | re.DOTALL,
)
_SWITCH = re.compile(r"(?:<!--|%)\s*symbayes:\s*(ignore|off|on)\b")


@dataclass(frozen=True)
class Passage:
    """A file, or one cell of a notebook."""

    file: Path
    cell: int | None
    source: str

    @property
    def is_latex(self) -> bool:
        return self.file.suffix.lower() in (".tex", ".sty", ".cls")

    @cached_property
    def text(self) -> str:
        """The source without its code and comments."""
        if self.is_latex:
            return _LATEX_ASIDES.sub(_hidden, self.source)
        return _MARKDOWN_ASIDES.sub(_hidden, "\n".join(_without_code_blocks(self.source)))

    @cached_property
    def lines(self) -> list[str]:
        return self.source.split("\n")

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.end() for match in re.finditer("\n", self.text)]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._breaks, offset) + 1

    @cached_property
    def switched_off(self) -> set[int]:
        """The lines that a `symbayes: ignore` comment, or an `off` and `on` pair, covers."""
        covered, off = set(), False
        for number, line in enumerate(self.lines, 1):
            switch = _SWITCH.search(line)
            if switch and switch[1] == "ignore":
                covered.add(number if line[: switch.start()].strip() else number + 1)
            elif switch:
                off = switch[1] == "off"
            if off:
                covered.add(number)
        return covered


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def documents_in(path: Path) -> list[Path]:
    """The file itself, or the documents in a folder, leaving out hidden ones."""
    if not path.is_dir():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") or part == "node_modules" for part in file.relative_to(path).parts)
    ]
    if not found:
        raise SymbayesError("this folder holds no .ipynb, .md, .Rmd, .qmd or .tex file", Place(str(path)))
    return found


def passages(file: Path) -> list[Passage]:
    with located(Place(str(file))):
        text = read_text(file)
        if file.suffix.lower() not in SUFFIXES:
            raise SymbayesError("only .ipynb, .md, .Rmd, .qmd and .tex files can be proofread")
        return list(_cells(file, text)) if file.suffix.lower() == ".ipynb" else [Passage(file, None, text)]


def read_text(file: Path) -> str:
    try:
        limits.at_most(file.stat().st_size, limits.DOCUMENT_BYTES, "a document may have at most {} bytes")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SymbayesError(f"cannot read this file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SymbayesError("this file is not UTF-8 text; save it as UTF-8") from None


def _cells(file: Path, text: str) -> Iterator[Passage]:
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            if cell["cell_type"] == "markdown":
                yield Passage(file, number, "".join(cell["source"]).replace("\r\n", "\n"))
    except json.JSONDecodeError as error:
        raise SymbayesError(f"this notebook is not JSON: {error.msg}", Place(line=error.lineno)) from None
    except (KeyError, TypeError, RecursionError):
        raise SymbayesError("this is not a notebook of format 4, with a list of cells") from None


def _hidden(match: re.Match[str]) -> str:
    groups = match.groupdict()
    if groups.get("kept"):
        return match[0]
    if groups.get("ticked"):
        return match[0].replace("`", " ")
    return CODE + blank(match[0][1:]) if groups["code"] else blank(match[0])


def _without_code_blocks(source: str) -> list[str]:
    lines = source.split("\n")
    if not re.search(r"```|~~~|^(?: {4}|\t)", source, re.MULTILINE):
        return lines
    from markdown_it import MarkdownIt

    for block in MarkdownIt().disable(["inline", "html_block"]).parse(source):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        first, last = block.map
        if block.info.strip() in ("math", "{math}"):
            lines[first] = lines[last - 1] = "$$"
        elif block.type == "fence" or not re.search(r"\\[A-Za-z]|\$|&|```", block.content):
            lines[first:last] = [""] * (last - first)  # indented mathematics is not code
    return lines
