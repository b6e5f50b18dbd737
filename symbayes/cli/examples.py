"""`symbayes examples`"""

import tomllib
from pathlib import Path

import click

from symbayes.cli.derive import derive
from symbayes.cli.output import output_options, write
from symbayes.core.errors import SymbayesError, suggest

_PACKAGE = Path(__file__).parent.parent
FOLDER = next(
    filter(Path.is_dir, [_PACKAGE / "derivations", _PACKAGE.parent / "derivations"]), _PACKAGE
)  # wheel, checkout


@click.command()
@click.argument("name", required=False)
@click.option("--source", is_flag=True, help="Print the problem file instead of solving it.")
@output_options
@click.pass_context
def examples(
    context: click.Context, name: str | None, source: bool, form: str | None, output: Path | None
) -> None:
    """List the bundled problems, or solve the one called NAME.

    \b
    Examples:
      symbayes examples
      symbayes examples drug-trial --source > mine.toml
    """
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    if name is None:
        width = max(map(len, paths), default=0)
        titles = {
            stem: tomllib.loads(path.read_text(encoding="utf-8"))["title"] for stem, path in paths.items()
        }
        write("".join(f"{stem:{width}}  {title}\n" for stem, title in titles.items()), output)
    elif name not in paths:
        raise SymbayesError(f"there is no example '{name}'{suggest(name, paths)}")
    elif source:
        write(paths[name].read_bytes(), output)
    else:
        context.invoke(derive, problem=(str(paths[name]),), form=form, output=output)
