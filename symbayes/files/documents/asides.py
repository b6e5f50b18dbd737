"""What a reader of the printed page never sees as prose: code, comments and struck-out text."""

import re

CODE = "¤"  # stands where inline code stood, so that a formula which holds some is not read without it

_IN_MARKDOWN = re.compile(
    r"""(?P<ticked>\$`[^`]+`\$)
    |(?P<code>(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)
        |~~(?![\s~])[^~\n]+(?<!\s)~~)
    |<!--.*?(?:-->|\Z)|<(?P<tag>pre|code|script|style|del)\b.*?(?:</(?P=tag)>|\Z)
    |\A---[ \t]*\n.*?\n---[ \t]*$|https?://[^\s$]+|^[ ]{0,3}(?:>[ ]?)++(?![ ]*+[\d\\][^\n]*\\\\$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_IN_LATEX = re.compile(
    r"""\\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment|alltt|algorithmic|tikzpicture
        |Sinput|Soutput|Highlighting)\}.*?(?:\\end\{(?P=name)\}|\Z)
    |(?P<code>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]{0,500}?(?P=mark)
        |\\(?:texttt|url|Sexpr|lstinline|sout)\{[^{}]*\})
    |\\iffalse\b.*?(?:\\fi\b|\Z)|\\end\{document\}.*|(?P<kept>\\[\\%])|%[^\n]*""",
    re.VERBOSE | re.DOTALL,
)
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u202d"  # pasted in from a calculator or a web page
_LOOKALIKES = str.maketrans("０１２３４５６７８９＝＋－＊／％\u00a0\u202f", "0123456789=+-*/%  ", _INVISIBLE)


def blank(text: str) -> str:
    """Spaces, with the line breaks kept."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_asides(source: str, is_latex: bool) -> str:
    """Every character that is left keeps its line."""
    if is_latex:
        return _IN_LATEX.sub(_hidden, source).translate(_LOOKALIKES)
    return _IN_MARKDOWN.sub(_hidden, _without_code_blocks(source)).translate(_LOOKALIKES)


def _hidden(match: re.Match[str]) -> str:
    groups = match.groupdict()
    if groups.get("kept"):
        return match[0]
    if groups.get("ticked"):
        return match[0].replace("`", " ")
    return CODE + blank(match[0][1:]) if groups["code"] else blank(match[0])


def _without_code_blocks(source: str) -> str:
    if not re.search(r"```|~~~|^(?: {4}|\t)", source, re.MULTILINE):
        return source
    from markdown_it import MarkdownIt

    lines = source.split("\n")
    for block in MarkdownIt().disable(["inline", "html_block", "reference"]).parse(source):
        if block.type not in ("fence", "code_block") or not block.map:
            continue
        first, last = block.map
        if block.info.strip() in ("math", "{math}"):
            lines[first] = lines[last - 1] = "$$"
        elif block.type == "fence" or not re.search(r"\\[A-Za-z]|\$|&|```", block.content):
            lines[first:last] = [""] * (last - first)  # indented mathematics is not code
    return "\n".join(lines)
