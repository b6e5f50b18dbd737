"""Documents of each kind, the reports, and the command."""

import json
import random
import re
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbayes as sb
from symbayes.cli import main
from symbayes.export.formats import FORMATS
from symbayes.export.solution import solution

EXAMPLE = Path(__file__).parent.parent / "derivations" / "proofreading"
URNS = """
model = '''
urn ~ {H1, H2}
ball | urn = H1 ~ {red: 30, blue: 70}
ball | urn = H2 ~ {red: 70, blue: 30}
'''
[data]
ball = { counts = { red = 8, blue = 4 } }
[ask]
a = "P(urn = H1)"
b = "evidence()"
"""
NORMAL = "model = '''\nmu ~ Normal(5, 1/2)\nx ~ Normal(mu, 1/4)\n'''\n[data]\nx = 6.5"


@pytest.fixture
def save(tmp_path):
    def saved(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return saved


def slips(*paths, **options):
    return [finding[0].line for finding in sb.verify(*paths, **options).findings]


def run(*words):
    return CliRunner().invoke(main, ["verify", *map(str, words)])


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    )


def test_the_example_has_its_six_slips_and_a_seventh_against_the_model():
    assert slips(EXAMPLE / "homework.md") == [9, 15, 26, 39, 41, 50]
    report = sb.verify(EXAMPLE / "homework.md", problem=EXAMPLE / "seeds.toml")
    assert [finding[0].line for finding in report.findings] == [9, 15, 26, 39, 41, 43, 50]


def test_a_notebook_counts_cells_and_lines_within_them(save):
    cells = ("markdown", "$1+1=2$"), ("code", "1 + 1 = 3"), ("markdown", "So\r\n\r\n$$2+2\n=5$$")
    links = sb.verify(save("n.ipynb", notebook(*cells))).links
    assert [(link.cell, link.line, str(link.verdict)) for link in links] == [(1, 1, "right"), (3, 4, "wrong")]


def test_front_matter_is_skipped_even_with_trailing_spaces(save):
    assert slips(save("a.Rmd", "--- \ntitle: why 1 + 1 = 3\n--- \nSo 2 + 2 = 5.")) == [4]


def test_latex_comments_and_verbatim_are_not_mathematics(save):
    text = "% $1+1=3$\n\\begin{verbatim}\n$1+1=3$\n\\end{verbatim}\n\\verb|$1+1=3$| 5\\% \\(2+2=5\\)\n"
    assert slips(save("a.tex", text + "\\[1+1=3\\] % symbayes: ignore\n")) == [5]


def test_macros_come_only_from_inside_the_documents_folder(save):
    save("outside.tex", r"\def\far{7}")
    save("notes/macros.tex", "\\input{macros}\\newcommand{\\half}[2][1]{\\frac{#1}{2}#2}")
    path = save(
        "notes/a.tex",
        "\\input{macros}\\input{../outside}\n$\\half{\n4} = 2$\n$\\far + 1 = 9$ $\\half[3]{2} = 4$",
    )
    links = sb.verify(path).links
    assert [(link.line, str(link.verdict)) for link in links] == [
        (3, "right"),
        (4, "unchecked"),
        (4, "wrong"),
    ]


def test_included_files_are_proofread_once_with_the_macros_of_their_book(save, tmp_path):
    save("chapters/one.tex", "\n\\be \\half{4} = 3 \\ee")
    book = save(
        "main.tex",
        "\\documentclass{book}\\def\\be{\\[}\\def\\ee{\\]}\\def\\half#1{\\frac{#1}{2}}\\include{chapters/one}",
    )
    for path in (book, tmp_path):
        report = sb.verify(path)
        assert [Path(file).name for file in report.files] == ["main.tex", "one.tex"]
        assert [(Path(link.file).name, link.line, str(link.verdict)) for link in report.links] == [
            ("one.tex", 2, "wrong")
        ]


def test_a_macro_keeps_the_lines_of_its_argument_and_may_be_redefined(save):
    text = "\\newcommand{\\eq}[1]{\\[#1\\]}\\def\\n{2}\\eq{\\n + 1\n= 3\n= 4}\n\\def\\n{5} $\\n + 1 = 6$"
    links = sb.verify(save("a.tex", text)).links
    assert [(link.line, str(link.verdict)) for link in links] == [(2, "right"), (3, "wrong"), (4, "right")]


def test_a_latex_bayes_table_in_notation(save):
    rows = [
        r"$H$ & $P(H)$ & $P(D \mid H)$ & $P(H)P(D \mid H)$ & $P(H \mid D)$",
        "A & 0.2 & 0.5 & 0.1 & 0.294",
        "B & 0.8 & 0.3 & 0.24 & 0.716",
        "total & 1 & & 0.34 & 1",
    ]
    body = " \\\\ \\hline\n".join(rows)
    report = sb.verify(save("t.tex", f"\\begin{{tabular}}{{lcccc}}\n{body}\n\\end{{tabular}}"))
    assert [f[0].line for f in report.findings] == [4] and report.counts["right"] == 4


def test_a_folder_is_read_without_its_hidden_files(save, tmp_path):
    for name in ("a.Rmd", "sub/b.qmd", ".ipynb_checkpoints/c.md", "d.txt"):
        save(name, "\ufeff$1+1=3$\r\n")
    assert [Path(file).name for file in sb.verify(tmp_path).files] == ["a.Rmd", "b.qmd"]


@pytest.mark.parametrize(
    ("claim", "verdict", "reason"),
    [
        (r"P(H_1 \mid A) = \frac{81}{2482}", "right", ""),
        (r"P(H_1 \mid A) \approx 0.033", "right", ""),
        (r"P(H_1 \mid A) = \frac{2401}{2401 + 81}", "wrong", "other-hypothesis"),
        (r"P(A \mid H_1) = 0.0078", "unchecked", ""),
        (r"P(H_1 \mid red) = 0.3", "unchecked", ""),
        (r"P(H_1 \mid D_1) = 0.3, \quad P(H_1 \mid D_1, D_2) = 0.16", "unchecked", ""),
    ],
)
def test_claims_about_the_model(save, claim, verdict, reason):
    last = sb.verify(save("a.md", f"${claim}$"), problem=sb.Problem.from_toml(URNS)).links[-1]
    assert last.verdict == verdict and reason in last.reason


def test_a_claimed_law_has_its_mistake_named(save):
    path = save("a.md", r"$\mu \mid x \sim N(6, 1/6)$ or $\mu \mid x = 6.5 \sim N(6, 6)$")
    links = sb.verify(path, problem=sb.Problem.from_toml(NORMAL)).links
    assert links[0].verdict == "right" and "precision-for-variance" in links[-1].reason


@pytest.mark.parametrize("form", ["markdown", "latex"])
@pytest.mark.parametrize(
    "problem", [URNS, NORMAL, (EXAMPLE / "seeds.toml").read_text()], ids=["urns", "normal", "seeds"]
)
def test_an_exported_solution_verifies_until_a_digit_is_changed(save, problem, form):
    loaded, name = sb.Problem.from_toml(problem), "s.md" if form == "markdown" else "s.tex"
    text = FORMATS[form](solution(loaded, loaded.solve(), {}))
    report, lines, draw = sb.verify(save(name, text)), text.split("\n"), random.Random(0)
    steps = [link for link in report.links if link.verdict == "right" and link.right in link.source]
    numeric = [
        link
        for link in steps
        if re.fullmatch(r"(?:\\frac|[-\d.{} ])+", link.right) and "&" in link.source[:2]
    ]
    assert not report.findings and steps
    for link in draw.sample(numeric, min(3, len(numeric))):
        changed = re.sub("[1-9]", lambda digit: str((int(digit[0]) + 3) % 9 + 1), link.right, count=1)
        spoilt = [*lines[: link.line - 1], link.source.replace(link.right, changed, 1), *lines[link.line :]]
        assert link.line in slips(save(name, "\n".join(spoilt)))


def test_the_worked_solutions_have_no_slip():
    report = sb.verify(*EXAMPLE.parent.glob("*.md"))
    assert not report.findings and report.counts["right"] > 200


def test_grading_can_attach_slips_to_feedback(save):
    folder = save("class/s1.md", "(a) $\\boxed{9}$\n\nOn the way, $2 + 7 = 10$.").parent
    words = ["grade", str(EXAMPLE / "seeds.toml"), str(folder)]
    assert (
        "s1.md, line 3: 2 + 7 = 10 does not hold" in CliRunner().invoke(main, [*words, "--proofread"]).output
    )
    assert "does not hold" not in CliRunner().invoke(main, words).output


def test_two_broken_links_around_one_step_are_one_finding(save):
    result = run(save("a.md", r"$\frac{12 + 27}{100} = \frac{39}{700} = 0.39$"))
    assert (
        result.exit_code == 1 and "1 slip in 1 file. Links: 0 right, 2 wrong, 0 unchecked." in result.output
    )
    assert "39/700 ≈ 0.0557143" in result.output


def test_nothing_checked_is_not_called_correct(save):
    result = run(save("a.md", "$x = 3$"), "--unchecked")
    assert (
        result.exit_code == 0 and "Nothing was checked" in result.output and "a definition" in result.output
    )


def test_json_and_github_reports(save):
    path = save("a,b.md", "\n$1/4 = 20\\%$")
    report = json.loads(run(path, "-f", "json").output)
    assert report["findings"] == [[0]] and report["links"][0]["values"] == ["1/4 = 0.25", "0.20"]
    annotation = run(path, "-f", "github").output.splitlines()[0]
    assert "a%2Cb.md,line=2," in annotation and "20\\%25" in annotation


def test_markup_in_a_document_stays_text_in_html(save):
    path = save("a.tex", r'$\text{<script>alert("x")</script>} = \odd{<img src=x>} = 1 + 1 = 3$')
    page = run(path, "-f", "html", "--unchecked").output
    assert "<math" in page and "<script" not in page and "<img" not in page


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", "{\n nope", "line 2: this notebook is not JSON"),
        ("a.ipynb", "[]", "not a notebook"),
        ("a.pdf", "", "only .ipynb"),
    ],
)
def test_unusable_files_are_refused(save, name, content, cause):
    result = run(save(name, content))
    assert result.exit_code == 2 and name in result.output and cause in result.output


@pytest.mark.parametrize("form", ["text", "json", "github", "html", "markdown"])
def test_unreadable_files_are_named_and_the_others_proofread(save, tmp_path, form):
    (tmp_path / "latin.tex").write_bytes("é".encode("latin-1"))
    save("broken.ipynb", "{")
    save("sound.md", "$1+1=3$")
    result = run(tmp_path, "-f", form)
    assert result.exit_code == 2 and "sound.md" in result.stdout
    for words in ("latin.tex", "not UTF-8", "broken.ipynb", "not JSON"):
        assert words in result.stdout and result.stderr.count(words) == 1


def test_an_unreadable_chapter_is_reported_once_and_never_overwritten(save, tmp_path):
    (chapter := tmp_path / "one.tex").write_bytes(b"\xe9")
    book = save("main.tex", r"\documentclass{book}\input{one}")
    assert [[file for file, _ in sb.verify(path).unread] for path in (book, tmp_path)] == [[chapter]] * 2
    assert run(tmp_path, "-o", chapter).exit_code == 2 and chapter.read_bytes() == b"\xe9"


def test_a_report_never_overwrites_its_document(save):
    path = save("a.md", "$1+1=2$")
    assert run(path, "-o", path).exit_code == 2 and path.read_text() == "$1+1=2$"


def test_a_link_that_runs_out_of_time_spoils_no_other(save, monkeypatch):
    monkeypatch.setattr("symbayes.core.limits.LINK_SECONDS", 0.3)
    path, found = save("a.md", r"$\sum_{k=1}^{1900000} \log k = 3$, $1 + 1 = 2$"), []
    thread = threading.Thread(
        target=lambda: found.extend(str(link.verdict) for link in sb.verify(path).links)
    )
    thread.start()
    thread.join()
    assert found == ["unchecked", "right"]
