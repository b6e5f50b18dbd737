"""A whole LaTeX document, with a preamble that suits the characters in it."""

import re
import unicodedata

from symbayes.core.errors import display_width
from symbayes.notation.alphabet import ACCENTS, GREEK_NAMES, SUBSCRIPTS, SUPERSCRIPTS
from symbayes.notation.latex import COMMANDS

NO_FONT = "symbayes: no font has U+"  # what TeX's log says of a character that it showed as its code

_PREAMBLE = r"""\documentclass[11pt,fleqn]{article}
%s
\usepackage{amsmath,amssymb,array,graphicx,longtable}
\usepackage[margin=2cm]{geometry}
\setlength{\parskip}{0.5em}
\setlength{\mathindent}{1.5em}
\setlength{\jot}{5pt}
\raggedright
\allowdisplaybreaks
\AddToHook{env/alignat*/before}{\ifvmode\noindent\fi}
\begin{document}
\abovedisplayskip=7pt plus 2pt \belowdisplayskip=\abovedisplayskip
"""
_LATIN = r"\usepackage{iftex}\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi"
_OTHER_SCRIPTS = rf"""\usepackage{{iftex}}\RequireTUTeX
%% Each character below is set in the first of these fonts that has it, and else shown as its code.
\makeatletter
\suppressfontnotfounderror=1
\def\sb@try#1#2{{\iffontchar\font"#1 \else\font\sb@font="#2" at \f@size pt \sb@font\fi}}
\def\sb@weight{{\if b\expandafter\@car\f@series\@nil Bold\else Regular\fi}}
\def\sb@show#1{{\iffontchar\font"#1 \char"#1 \else\typeout{{{NO_FONT}#1}}\selectfont[U+#1]\fi}}
\def\sb@latin#1{{\sb@try{{#1}}{{DejaVu Serif}}\sb@try{{#1}}{{[DejaVuSerif.ttf]}}\sb@try{{#1}}{{Times New Roman}}}}
\def\sb@cjk#1{{\sb@try{{#1}}{{[HaranoAjiMincho-\sb@weight.otf]}}\sb@try{{#1}}{{[FandolSong-\sb@weight.otf]}}%%
  \sb@try{{#1}}{{Noto Serif CJK JP}}}}
\protected\def\narrow#1{{\mbox{{\sb@latin{{#1}}\sb@cjk{{#1}}\sb@try{{#1}}{{DejaVu Math TeX Gyre}}\sb@show{{#1}}}}}}
\protected\def\wide#1{{\mbox{{\sb@cjk{{#1}}\sb@latin{{#1}}\sb@show{{#1}}}}}}
\makeatother""".replace("%%", "%")
# What LaTeX's own encodings lack: all but Latin-1, most of Latin Extended-A, and common punctuation.
_FOREIGN = re.compile("[^\0-\u017e–—‘’‚“”„…•€†‡‰™]|[ĦħĸĿŀŉŦŧ]")
_NEVER_FIRST = "、。，．・：；？！）」』】ー"  # on a line

_ACCENTED = re.compile(f"(.)([{''.join(ACCENTS.values())}])")
_SCRIPTS = {"super": SUPERSCRIPTS, "sub": SUBSCRIPTS}
_SIGN = re.compile(  # a Greek letter beside another is part of a word
    f"(?<![ά-ώΆ-Ω])[{''.join(GREEK_NAMES)}](?![ά-ώ])|[{''.join(COMMANDS.keys() - GREEK_NAMES.keys())}]"
)


def with_commands(source: str) -> str:
    """LaTeX whose text holds Unicode mathematics, with commands for that."""
    source = source.replace('"', r'\texttt{"}')
    if source.isascii():
        return source
    accents = {mark: name for name, mark in ACCENTS.items()}
    source = _ACCENTED.sub(lambda m: rf"\ensuremath{{\{accents[m[2]]}{{\text{{{m[1]}}}}}}}", source)
    for kind, letters in _SCRIPTS.items():
        full_size = {ord(small): plain for plain, small in letters.items()}
        source = re.sub(
            f"[{''.join(letters.values())}]+",
            lambda m, kind=kind, table=full_size: rf"\text{kind}script{{{m[0].translate(table)}}}",
            source,
        )
    return unicodedata.normalize("NFC", _SIGN.sub(lambda m: rf"\ensuremath{{{COMMANDS[m[0]]}}}", source))


def needs_unicode(source: str) -> bool:
    """Whether pdfLaTeX cannot set it."""
    return bool(_FOREIGN.search(source))


def whole(body: str) -> str:
    foreign = sorted(set(_FOREIGN.findall(body)))
    fonts = "\n".join([_OTHER_SCRIPTS, *map(_declaration, foreign)]) if foreign else _LATIN
    return "% !TeX program = xelatex\n" * bool(foreign) + f"{_PREAMBLE % fonts}{body}\\end{{document}}\n"


def _declaration(character: str) -> str:
    code = f"{ord(character):04X}"
    if display_width(character) < 2:
        return rf'\catcode"{code}=\active \protected\def {character}{{\narrow{{{code}}}}}'
    before = r"\nobreak" if character in _NEVER_FIRST else r"\hspace{0pt}"
    return rf'\catcode"{code}=\active \protected\def {character}{{\leavevmode{before}\wide{{{code}}}}}'
