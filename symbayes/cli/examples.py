"""`symbayes examples`"""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symbayes.cli.derive import solve
from symbayes.cli.options import output_options
from symbayes.cli.output import Output
from symbayes.core.errors import SymbayesError, suggest

if TYPE_CHECKING:
    from symbayes.export.document import Document

_PACKAGE = Path(__file__).parent.parent
FOLDER = next(
    filter(Path.is_dir, [_PACKAGE / "derivations", _PACKAGE.parent / "derivations"])
)  # wheel, checkout
_TABLES = {
    "iris": "A table: Fisher's irises, for classify and project",
    "athletes": "A table: heights and weights in two sports (simulated)",
    "moons": "A table: two classes that are not Gaussian (simulated)",
}


@click.command(short_help="List the bundled examples, or solve one.")
@click.argument("name", required=False)
@click.option("--source", is_flag=True, help="Print the problem file instead of solving it.")
@output_options("toml", "csv", plots="Draw prior, likelihood, posterior and predictive.")
def examples(name: str | None, source: bool, output: Output) -> None:
    """List the bundled problems and tables, or solve the problem called NAME.

    \b
    Examples:
      symbayes examples drug-trial --plot -o drug-trial.html
      symbayes examples drug-trial --source > mine.toml
      symbayes examples iris > iris.csv
    """
    problems = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    files = problems | {table: FOLDER / "classes" / f"{table}.csv" for table in _TABLES}
    if output.form in ("csv", "toml") and files.get(name or "", FOLDER).suffix != f".{output.form}":
        raise SymbayesError("only a table can be written as CSV, and only a problem as TOML")
    if name is None:
        titles = {stem: tomllib.loads(path.read_text("utf-8"))["title"] for stem, path in problems.items()}
        titles |= _TABLES
        listing = "".join(f"{stem:22}{title}\n" for stem, title in titles.items())
        output.deliver(lambda: _catalogue(titles), {"text": lambda: listing})
    elif name not in files:
        raise SymbayesError(f"there is no example '{name}'{suggest(name, files)}")
    elif source or name in _TABLES or output.form == "toml":
        if output.form not in ("text", "csv", "toml"):
            raise SymbayesError(f"this is a {files[name].suffix} file, and is written as it is")
        output.finish(files[name].read_bytes())
    else:
        solve([str(files[name])], output)


def _catalogue(titles: dict[str, str]) -> "Document":
    from symbayes.export.document import Document
    from symbayes.working.steps import Table

    return Document("Examples", [Table("examples", (), ("name", "title"), tuple(titles.items()))])
