"""What all plots share: their style, their fonts, and becoming a file."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

P = ParamSpec("P")
T = TypeVar("T")

# A dollar sign in a user's text is only a dollar sign; the salt makes SVG files repeatable.
_STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "symbayes",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
}
_OWN = "DejaVu Sans"
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    @wraps(draw)
    def in_style(*args: P.args, **options: P.kwargs) -> T:
        with matplotlib.rc_context(_STYLE):
            return draw(*args, **options)

    return in_style


class Plot(Figure):
    """A figure that finds fonts for its labels, and shows itself in Jupyter."""

    @styled
    def draw(self, renderer: Any) -> None:
        for label in self.findobj(Text):
            _make_legible(label)
        for axis in (axis for axes in self.axes for axis in (axes.xaxis, axes.yaxis)):
            names = [tick.label1.get_text() for tick in axis.majorTicks]
            if any("[U+" in name for name in names):  # an axis writes its labels afresh when it is drawn
                axis.set_ticklabels(names[: len(axis.get_majorticklocs())])
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        return rendered(self, ".png", dpi=80)


@styled
def rendered(figure: Figure, suffix: str, dpi: int = 130) -> bytes:
    content, form = io.BytesIO(), suffix.lower().lstrip(".")
    figure.savefig(content, format=form, dpi=dpi, metadata=_UNDATED.get(form))
    return content.getvalue()


def _make_legible(label: Any) -> None:
    """Matplotlib's own font has no Japanese. A letter that no installed font has is shown as its code."""
    text = label.get_text()
    if fonts := {letter: _family_with(letter) for letter in text if not letter.isascii()}:
        label.set_fontfamily(list(dict.fromkeys([_OWN, *filter(None, fonts.values())])))
        label.set_text(text.translate({ord(c): f"[U+{ord(c):04X}]" for c in fonts if not fonts[c]}))


@cache
def _family_with(letter: str) -> str | None:
    if font_manager.get_font(font_manager.findfont(_OWN)).get_char_index(ord(letter)):
        return _OWN
    for path in _installed():
        with suppress(OSError, RuntimeError):  # a font that FreeType cannot read
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(letter)):
                font_manager.fontManager.addfont(path)
                return font.family_name
    return None


@cache
def _installed() -> list[str]:
    """Asked afresh, since Matplotlib's own list lacks any font that was installed after it."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("Bold" in path, "Sans" not in path, path))
