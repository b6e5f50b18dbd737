"""Every result in every format, read back from what TeX and a browser make of it."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import symbayes as sb
from symbayes.cli import main
from symbayes.core.errors import display_width
from symbayes.notation.prose import prose
from symbayes.working import fitting, text

ROOT = Path(__file__).parents[1]
EXAMPLES = sorted((ROOT / "derivations").glob("*.toml"))
IRIS = ROOT / "derivations/classes/iris.csv"
DRUG = ROOT / "derivations/drug-trial.toml"
ODD = r"5% a_b & #1 \input{x} <b> --"
JAPANESE = "赤い壺"

# Each command, with something that its result must say in any format.
COMMANDS = {
    "derive": (["derive", DRUG], "0.714286"),
    "conjugate": (["conjugate", "x ~ Normal(mu, precision = tau)", "--proofs"], "conjugate prior"),
    "check": (["check", "x^2/3 + sqrt(theta)", "x²/4 + √θ"], "Incorrect"),
    "verify": (["verify", ROOT / "derivations/proofreading/homework.md", "--unchecked"], "6345"),
    "grade": (["grade", ROOT / "docs/grading/quiz.toml", ROOT / "docs/grading/answers.csv"], "mode-for-mean"),
    "classify": (["classify", IRIS, "-l", "species", "-m", "qda", "-p", "5.9,3.2,4.8,1.8"], "versicolor"),
    "project": (["project", IRIS, "-l", "species"], "32.1919"),
    "examples": (["examples"], "drug-trial"),
}


def needs(*programs):
    """CI installs them all, so there nothing is skipped."""
    is_missing = not all(map(shutil.which, programs)) and not os.environ.get("CI")
    return pytest.mark.skipif(is_missing, reason=f"needs {' and '.join(programs)}")


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code in (0, 1), result.stderr
    return result.stdout


def words_of(pdf):
    return subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, encoding="utf-8").stdout


def typeset(source):
    """The text of the PDF, which must have nothing past the margin."""
    engine = "xelatex" if "xelatex" in source.read_text("utf-8")[:40] else "pdflatex"
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", source.name]
    log = subprocess.run(command, cwd=source.parent, capture_output=True).stdout.decode(errors="replace")
    assert "Output written" in log, log[-800:]
    assert not re.findall(r"Overfull \\hbox.*|Missing character.*", log)
    return words_of(source.with_suffix(".pdf"))


_PROBE = """<script>
const past = [...document.querySelectorAll("html, div")].filter(e => e.scrollWidth > e.clientWidth + 1);
const broken = [...document.images].filter(image => !image.naturalWidth);
document.title = `${past.length} ${broken.length} ${document.querySelectorAll("merror").length} ` +
  performance.getEntriesByType("resource").length;
</script>""".replace("<script>", "<script>onload = () => {").replace("</script>", "}</script>")


def rendered(page):
    """The page's text in Chromium, where nothing may overflow, fail to load, be fetched or be logged."""
    page.write_text(page.read_text("utf-8") + _PROBE, "utf-8")
    flags = (
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    )
    flags += " --disable-sync --disable-quic --enable-logging=stderr --window-size=1200,900 --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={page.parent / 'profile'}", page.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200)
    assert "CONSOLE" not in done.stderr
    assert re.search("<title>(.*)</title>", done.stdout)[1] == "0 0 0 0"
    return html.unescape(re.sub("<[^>]*>", "", done.stdout))


def widest(output):
    return max(map(display_width, output.splitlines()))


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("extension", ["txt", "md", "tex", "html", "json"])
def test_every_command_in_every_format(name, extension, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (arguments, said), file = COMMANDS[name], tmp_path / f"out.{extension}"
    run(*(a.relative_to(ROOT) if isinstance(a, Path) else a for a in arguments), "-o", file)
    content = file.read_text("utf-8")
    assert said in content
    assert content.startswith({"tex": r"\documentclass", "html": "<!doctype", "json": "{"}.get(extension, ""))
    assert extension != "txt" or widest(content) <= 80
    assert extension != "json" or json.loads(content)


@needs("pdflatex", "xelatex", "pdftotext")
@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_typesets(name, tmp_path):
    arguments, said = COMMANDS[name]
    run(*arguments, "-o", tmp_path / "out.tex")
    assert said in typeset(tmp_path / "out.tex")


@needs("chromium")
@pytest.mark.parametrize("name", ["check", "verify", "grade", "classify"])
def test_reports_render(name, tmp_path):
    arguments, said = COMMANDS[name]
    run(*arguments, *["--plot"] * (name == "classify"), "-o", tmp_path / "out.html")
    assert said in rendered(tmp_path / "out.html")


@needs("pdflatex", "pdftotext")
@pytest.mark.parametrize("sheet", ["questions", "key", "solutions"])
def test_every_example_typesets(sheet, tmp_path):
    run("derive", *EXAMPLES, "--sheet", sheet, "-o", tmp_path / "all.tex")
    assert len(re.findall(r"Problem \d+:", typeset(tmp_path / "all.tex"))) == len(EXAMPLES)


@needs("chromium")
def test_every_example_renders(tmp_path):
    run("derive", *EXAMPLES, "-o", tmp_path / "all.html")
    assert "<code>" not in (tmp_path / "all.html").read_text("utf-8")  # which stands for a failed formula
    shown = rendered(tmp_path / "all.html")
    assert len(re.findall(r"Problem \d+:", shown)) == len(EXAMPLES) and not re.search(
        r"\dpt\]|\\[a-z]", shown
    )


def test_every_example_fits_a_terminal():
    assert widest(run("derive", *EXAMPLES)) <= 80


def test_sheets():
    questions, key = (run("derive", DRUG, "--sheet", sheet) for sheet in ("questions", "key"))
    assert "It helps 4 of 5" in questions and "How likely is it" in questions
    assert not re.search("Beta|5/7|3/11", questions + run("derive", DRUG, "-s", "questions", "-f", "json"))
    assert "Beta(5, 2)" in key and "5/7 ≈ 0.714286" in key and "Bayes' rule" not in key


def test_a_question_sheet_has_all_the_data():
    draws = list(range(101, 141))
    sheet = run("derive", "r ~ Gamma(1, 1)", "x ~ Poisson(r)", f"x = {draws}", "--sheet", "questions")
    assert list(map(int, re.findall(r"\d{3}", sheet))) == draws


def test_several_problems_make_one_document():
    content = json.loads(run("derive", DRUG, EXAMPLES[-1], "--title", "Week 3", "-f", "json"))
    assert content["title"] == "Week 3" and len(content["problems"]) == 2
    assert content["problems"][0]["answers"]["b"]["result"]["text"] == "5/7"


@pytest.fixture
def odd_problem(tmp_path):
    problem = tmp_path / "odd.toml"
    problem.write_text(
        f"""title = '{ODD} {JAPANESE}'
statement = 'Costs $5 or $6; $\\theta^2$ is mathematics, $\\input{{x}}$ and $a^b^c$ are not; θ ≥ ½ × x̄₁².'
model = 'my_urn ~ {{"{ODD}": 1, "{JAPANESE}": 2}}'
""",
        encoding="utf-8",
    )
    return problem


@needs("xelatex", "pdftotext")
def test_a_users_text_comes_out_of_a_pdf_as_typed(odd_problem, tmp_path):
    run("derive", odd_problem, "--plot", "-o", tmp_path / "odd.pdf")
    found = words_of(tmp_path / "odd.pdf")
    assert found.count(ODD) >= 3 and found.count(JAPANESE) >= 3
    assert r"$\input{x}$ and $a^b^c$" in found and "likelihood" not in found.split("Prior of")[-1]


@needs("chromium")
def test_a_users_text_comes_out_of_a_page_as_typed(odd_problem, tmp_path):
    run("derive", odd_problem, "-o", tmp_path / "odd.html")
    found = rendered(tmp_path / "odd.html").replace("\N{NO-BREAK SPACE}", " ")
    assert found.count(ODD) >= 3 and found.count(JAPANESE) >= 3
    assert "<b>" not in run("derive", odd_problem, "-f", "markdown")


def large_inputs(folder):
    """Long numbers, long sums, long labels, wide matrices and a large class."""
    names = [f"{JAPANESE} {ODD} {j}" for j in range(14)]
    rows = [[(i * j * 7919 + i**3 * 31 + j**2 * i**2) % 1009 / 8 for j in range(1, 15)] for i in range(1, 61)]
    lines = [
        ",".join([*names, "kind"]),
        *(",".join([*map(str, row), f"{'k' * 60}{i % 5}"]) for i, row in enumerate(rows)),
    ]
    (folder / "wide.csv").write_text("\n".join(lines), "utf-8")
    students = (f"{'student_' * 6}{i},{'1+' * 150}{i},3/4,=1" for i in range(45))
    (folder / "class.csv").write_text("\n".join(["student,a,b,c", *students]))
    weights = " + ".join(f"w_{i}*{i + 1}^k" for i in range(20))
    return [
        ["classify", folder / "wide.csv", "-l", "kind"],
        ["project", folder / "wide.csv", "-m", "pca"],
        ["grade", ROOT / "docs/grading/quiz.toml", folder / "class.csv"],
        ["derive", "p ~ {0.31, 0.52, 0.77}", "z ~ Binomial(3000, p)", "z = 1700", "-a", "p", "-a", "E[p]"],
        ["derive", f"m ~ Normal({weights}, 1)", "x ~ Normal(m, s)", "x = 1", "-a", "m", "-a", "evidence()"],
        ["derive", f"h ~ {{{'long_label_' * 9}a, {'long_label_' * 9}b}}", "-a", "h"],
        ["derive", "t ~ Triangular(0, 1/4, 1)", "z ~ Binomial(8, t)", "z = 3", "--digits", "300"],
    ]


@needs("pdflatex", "xelatex", "pdftotext")
@pytest.mark.parametrize("case", range(7))
def test_large_results_stay_inside_the_margins(case, tmp_path):
    arguments = large_inputs(tmp_path)[case]
    assert widest(run(*arguments)) <= 80
    run(*arguments, "-o", tmp_path / "out.tex")
    assert typeset(tmp_path / "out.tex").strip()


def test_without_tex_a_pdf_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(main, ["derive", str(DRUG), "-o", str(tmp_path / "a.pdf")])
    assert result.exit_code == 2 and "Install TeX Live" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"$\theta^2 \le \frac12$", "θ² ≤ 1/2"),
        (r"\(\bar{x} = \frac{1}{n + 1}\sum_i x_i\)", "x̄ = (1/(n + 1))∑ᵢ xᵢ"),
        (r"$\Sigma = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$", "Σ = [2, 1; 1, 2]"),
        (r"$P(\text{赤} \mid A) = \sqrt{2\pi} \binom{n}{k}$", "P(赤 | A) = √(2π) C(n, k)"),
        (r"$\begin{cases} 1, & x < 1 \\ 0 & \text{otherwise} \end{cases}$", "{1 if x < 1; 0 otherwise}"),
        (r"$\begin{aligned} a &= b \\ &= c \\ d &= e \end{aligned}$", "a = b = c; d = e"),
        (r"$2\frac{1}{2}$, $\sqrt[3]{x+1}$, $\log\frac{p}{q}$", "2 1/2, (x+1)^(1/3), log(p/q)"),
        (r"$ x \overset{iid}{\sim} N $ costs \$7 or \emph{50\%}", "x ~^iid N costs $7 or 50%"),
        (r"$\def\a{b}$ and $x^\log$ and $5 or $6", r"$\def\a{b}$ and $x^\log$ and $5 or $6"),
    ],
)
def test_mathematics_in_a_statement(written, shown):
    assert text.sentence(prose(written)) == shown


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 150), min_size=1, max_size=30))
def test_panels_hold_every_column_and_fit(widths):
    panels = list(fitting.panels(widths, 76, 3))
    assert [j for panel in panels for j in panel if j] == list(range(1, len(widths)))
    assert all(0 in panel and sum(panel.values()) + 3 * (len(panel) - 1) <= 76.001 for panel in panels)


@settings(derandomize=True, deadline=None)
@given(st.text("ab 壺。", max_size=400))
def test_a_paragraph_loses_nothing_and_fits(words):
    lines = text.paragraph((words,), "    ")
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert all(display_width(line) <= 80 for line in lines)


@pytest.mark.parametrize(
    ("question", "wording"),
    [
        ("P(a > 1 | b = 0)", "Probability that a > 1, given b = 0"),
        ("prior(E[a])", "Mean of a, before the data"),
        ("next(y, t = 2.5)", "Predictive of ỹ at t = 2.5"),
        (
            "decide(stop: 1, go: a)",
            "Bayes action\n\n    action   loss\n    ─────────────\n    stop     1\n    go       a",
        ),
        (
            "risk(b, y, zero_one, rule = 1)",
            "Risk of the rule δ(y) = 1 for b from 2 draws of y under 0-1 loss",
        ),
    ],
)
def test_a_sheet_states_the_whole_question(question, wording):
    model = ["a ~ Normal(0, 1)", "b ~ Bernoulli(1/2)", "y ~ Normal(a*t + b, 1)", "t = [1, 2]", "y = [0, 3]"]
    assert run("derive", *model, "-a", question, "--sheet", "questions").endswith(f"(a) {wording}\n")


@needs("pdflatex", "pdftotext")
def test_a_fragment_fits_a_plain_article(tmp_path):
    body = run("derive", *EXAMPLES[1::3], "--title", 'A "quoted" title', "-f", "latex-fragment")
    model = [
        "a, b, c ~ Normal(0, 10)",
        "y ~ Normal(a + b*t + c*t^2, 0.37)",
        "t = [0.5, 1.1, 1.7]",
        "y = [1, 3, 5]",
    ]
    body += run("derive", *model, "-a", "[a, b, c]", "-f", "latex-fragment")
    start = (
        r"\documentclass{article}\usepackage{amsmath,amssymb,array,graphicx,longtable}\begin{document}\sloppy"
    )
    (tmp_path / "mine.tex").write_text(f"{start}\n{body}\\end{{document}}", "utf-8")
    assert '"quoted"' in typeset(tmp_path / "mine.tex")


def test_a_statement_keeps_its_displays_and_lists(tmp_path):
    problem = tmp_path / "p.toml"
    problem.write_text('statement = """Let $$a = b$$ hold.\n- one\n- two"""\nmodel = \'x ~ Beta(1, 2)\'')
    assert "Let\n\n    a = b\n\n    hold.\n\n    - one\n\n    - two\n" in run("derive", problem)


def test_a_key_meets_the_precision_that_its_sheet_demands(tmp_path):
    problem = tmp_path / "p.toml"
    problem.write_text("model = 'p ~ Beta(5, 2)'\nask.a = { question = 'median(p)', digits = 9 }")
    assert "at least 9 significant digits" in run("derive", problem, "-s", "questions")
    assert run("derive", problem, "-s", "key").split()[-1] == f"{stats.beta(5, 2).median():.9f}"


def test_the_ends_of_an_interval_are_told_apart():
    ends = [f"{end:.2f}" for end in stats.norm(2500000, 2).interval(0.95)]
    for sheet in ("key", "solutions"):
        shown = run("derive", "m ~ Normal(2500000, 4)", "-a", "interval(m, 0.95)", "-s", sheet)
        assert all(end in shown for end in ends)


@pytest.mark.parametrize("sheet", ["key", "solutions"])
def test_a_long_table_shows_its_likeliest_rows(sheet):
    shown = run("derive", "k ~ DiscreteUniform(1, 99)", "z ~ Binomial(900, k/100)", "z = 560", "-s", sheet)
    weights = stats.binom.pmf(560, 900, [k / 100 for k in range(1, 100)])
    assert all(f"{weights[k - 1] / weights.sum():.6f}" in shown for k in (61, 62, 63))


def test_a_kernels_letters_are_not_the_problems():
    shown = " ".join(run("derive", "p ~ Beta(a, b)", "z ~ Binomial(n, p)", "z = k").split())
    assert "aₙ − 1 = a + k − 1" in shown


def test_a_posterior_of_many_pieces_is_shortened():
    shown = run("derive", "m ~ Normal(0, 9)", "x ~ Laplace(m, 1)", f"x = {[k / 4 for k in range(22)]}")
    assert len(shown.splitlines()) < 150 and "In decimals, this is about Mixture(" in " ".join(shown.split())


def test_the_printers_take_pythons_numbers():
    assert (sb.latex(0.5), sb.pretty([1, 0.25])) == (r"\frac{1}{2}", "[1, 1/4]")
    with pytest.raises(sb.SymbayesError, match="expected a number"):
        sb.pretty("t")


@needs("pdflatex", "pdftotext")
def test_a_wrapped_table_has_its_header_over_its_columns(tmp_path):
    (tmp_path / "class.csv").write_text(f"student,a,b,c\nA student of long name,{'1 + ' * 40}),1,1")
    run("grade", ROOT / "docs/grading/quiz.toml", tmp_path / "class.csv", "-o", tmp_path / "out.pdf")
    header, row = re.search(r"(.*why)\n+(.*)", words_of(tmp_path / "out.pdf")).groups()
    assert abs(header.index("why") - row.index("unreadable")) <= 2
