"""`symbayes classify` and `symbayes project`"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import click

from symbayes.cli import streams
from symbayes.cli.options import FILE, output_options
from symbayes.cli.output import Output
from symbayes.core.errors import SymbayesError


def _table_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.argument("table", type=FILE),
        click.option("-l", "--label", metavar="COLUMN", help="The column that holds the classes."),
        click.option(
            "-c",
            "--columns",
            multiple=True,
            metavar="A,B",
            help="The features. Default: every column of numbers but an index.",
        ),
        click.option("--sheet", help="The sheet to read, if a workbook has several tables."),
        click.option(
            "--estimator",
            type=click.Choice(["unbiased", "mle"], case_sensitive=False),
            default="unbiased",
            help="mle divides covariances by the number of rows. Default: unbiased.",
        ),
        click.option(
            "-p", "--point", "points", multiple=True, metavar="X,Y", help="A new point. Repeatable."
        ),
        click.option("--predict", type=FILE, help="A second table, of new rows."),
        click.option("--save", type=FILE, help="Write every row's result to this CSV file."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _read(options: dict[str, Any], figure: str | None) -> tuple[Any, Any, Any]:
    """The table, the second table and the new points."""
    from symbayes.files.datasets import Dataset
    from symbayes.files.tables import read_table

    if figure and not options["output"].plot:
        raise SymbayesError("--figure chooses what --plot draws; give --plot too")
    if options["save"] and options["save"].suffix.lower() not in (".csv", ".txt", ""):
        raise SymbayesError(f"--save writes CSV, so {options['save']} should end in .csv")
    streams.working_on(f"reading {options['table'].name}")
    data = Dataset.of(read_table(options["table"], options["sheet"]), options["label"], options["columns"])
    new = options["predict"] and data.like(read_table(options["predict"]))
    streams.working_on("fitting")
    return data, new, data.points(options["points"]) if options["points"] else None


def _deliver(
    document: Any, options: dict[str, Any], rows: Callable[[], str], draw: Callable[[Any], Any]
) -> None:
    output: Output = options["output"]
    output.spare(options["table"], options["predict"])
    if options["save"]:
        output.add(options["save"], rows())
    document = output.pictured(document, lambda: draw(import_module("symbayes.export.plots")))
    output.deliver(lambda: document, {"csv": rows})


def _priors(text: str | None) -> Any:
    if text is None or text in ("equal", "frequencies"):
        return text
    pairs = [[side.strip() for side in item.rpartition("=")[::2]] for item in text.split(",")]
    return dict(pairs) if "=" in text else [value for _, value in pairs]  # pyright: ignore[reportCallIssue, reportArgumentType]


@click.command(short_help="Fit LDA or QDA to a table, exactly.")
@_table_options
@click.option(
    "--figure",
    type=click.Choice(["regions", "histogram", "pairs"]),
    help="What --plot draws. Default: the regions, or for classes along one axis the histogram.",
)
@click.option(
    "-m",
    "--method",
    type=click.Choice(["lda", "qda"], case_sensitive=False),
    default="lda",
    show_default=True,
)
@click.option(
    "--priors", metavar="PRIORS", help="equal, or such as a=0.9,b=0.1. Default: the class frequencies."
)
@output_options("csv", plots="Draw the classes.")
def classify(method: str, priors: str | None, figure: str | None, **options: Any) -> None:
    """Fit Gaussian classes to a TABLE (CSV, TSV or .xlsx), exactly, and classify rows.

    \b
    Examples:
      symbayes classify iris.csv --label species
      symbayes classify iris.csv -l species -m qda --point 5.9,3.2,4.8,1.8
      symbayes classify train.csv -l kind --predict new.csv --save kinds.csv
    """
    from symbayes.discriminant.estimators import LDA, QDA
    from symbayes.export import classification

    if not options["label"]:
        raise click.UsageError("--label is needed, to name the column that holds the classes")
    data, new, points = _read(options, figure)
    model = (LDA if method == "lda" else QDA)(_priors(priors), options["estimator"]).fit(
        data.rows, data.labels
    )
    _deliver(
        classification.report(model, data, new, points),
        options,
        lambda: classification.as_csv(model, new or data),
        lambda plots: plots.classifier(model, figure),
    )


@click.command(short_help="Project a table by Fisher's method or PCA.")
@_table_options
@click.option(
    "--figure", type=click.Choice(["axes", "pairs"]), help="What --plot draws. Default: Fisher beside PCA."
)
@click.option(
    "-m",
    "--method",
    type=click.Choice(["fisher", "pca"], case_sensitive=False),
    default="fisher",
    show_default=True,
)
@click.option("-k", "--axes", "size", type=int, help="How many axes to keep. Default: all.")
@click.option(
    "--standardise", "--standardize", is_flag=True, help="For PCA, scale each column to variance 1."
)
@output_options("csv", plots="Draw the projected rows.")
def project(method: str, size: int | None, standardise: bool, figure: str | None, **options: Any) -> None:
    """Project a TABLE onto Fisher's axes, which set the classes apart, or its principal components.

    \b
    Examples:
      symbayes project iris.csv --label species --plot axes.png
      symbayes project iris.csv -m pca --standardise -k 2 --save scores.csv
    """
    from symbayes.discriminant.estimators import LDA, PCA
    from symbayes.export import projections

    if method == "fisher" and not options["label"]:
        raise click.UsageError("Fisher's projection needs --label; --method pca does not")
    data, new, points = _read(options, figure)
    estimator = options["estimator"]
    model = LDA(None, estimator, size) if method == "fisher" else PCA(size, standardise, estimator)
    model.fit(data.rows, data.labels)
    _deliver(
        projections.report(model, data, new, points),
        options,
        lambda: projections.as_csv(model, new or data),
        lambda plots: (
            plots.pairs(data.rows, data.labels)
            if figure == "pairs"
            else plots.axes(data.rows, data.labels, standardise, estimator)
        ),
    )
