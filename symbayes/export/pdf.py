"""A PDF, made by whichever TeX is installed."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from symbayes.core import limits
from symbayes.core.errors import LimitError, SymbayesError, display_width
from symbayes.export.typesetting import NO_FONT, needs_unicode

_ENGINES = ["pdflatex", "xelatex", "lualatex"]  # quickest first; the first cannot set other scripts
_OTHERWISE = "or write .tex or .html instead"


def engine(is_unicode: bool = False) -> str:
    for found in filter(None, map(shutil.which, _ENGINES[is_unicode:])):
        return found
    need = "text in this script needs XeLaTeX or LuaLaTeX" if is_unicode else "a PDF needs TeX"
    raise SymbayesError(
        f"{need}, which is not installed. Install TeX Live, MacTeX or MiKTeX (on Debian and Ubuntu: "
        f"apt install texlive-xetex lmodern, and for Japanese texlive-lang-japanese), {_OTHERWISE}"
    )


def compiled(source: str, pictures: Mapping[str, bytes]) -> bytes:
    command = [engine(needs_unicode(source)), "-no-shell-escape", "-halt-on-error", "-interaction=batchmode"]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in {"document.tex": source.encode(), **pictures}.items():
            (folder / file).write_bytes(content)
        log = _run(command, folder)
        if "Table widths have changed" in log:
            log = _run(command, folder)
        for character in (chr(int(code, 16)) for code in re.findall(rf"{re.escape(NO_FONT)}(\w+)", log)):
            if character.isalpha() and display_width(character) == 2:
                raise SymbayesError(
                    f"TeX has no font for '{character}'. Install Harano Aji or Noto Serif CJK "
                    f"(on Debian and Ubuntu: apt install texlive-lang-japanese fonts-noto-cjk), {_OTHERWISE}"
                )
        return (folder / "document.pdf").read_bytes()


def _run(command: list[str], folder: Path) -> str:
    """TeX's log."""
    try:
        done = subprocess.run(
            [*command, "document.tex"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=limits.TEX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"TeX took more than {limits.TEX_SECONDS} seconds; write .tex or .html") from None
    file = folder / "document.log"
    log = (file.read_bytes() if file.exists() else done.stdout + done.stderr).decode(errors="replace")
    if done.returncode == 0:
        return log
    if missing := re.search(r"File `(.+?)' not found", log):
        raise SymbayesError(
            f"TeX lacks {missing[1]}. Install its package (on Debian and Ubuntu: "
            f"apt install texlive-latex-recommended lmodern), {_OTHERWISE}"
        )
    cause = re.search(r"^! (.*)", log, re.MULTILINE)
    raise SymbayesError(f"TeX stopped: {cause[1] if cause else log[-200:].strip()}; write .tex to see why")
