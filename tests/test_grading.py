"""Grading a class."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import openpyxl
import pytest
from click.testing import CliRunner

import symbayes as sb
from symbayes.check.grading import workers
from symbayes.cli import main

FOLDER = Path(__file__).parents[1] / "docs/grading"
QUIZ, ANSWERS = FOLDER / "quiz.toml", FOLDER / "answers.csv"


def run(submissions, *options, status=0):
    result = CliRunner().invoke(
        main, ["grade", str(QUIZ), *map(str, [submissions, *options])], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def saved(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def totals(submissions, **options):
    return {student.name: student.total for student in sb.grade(QUIZ, submissions, **options).students}


def test_points_mistakes_and_review():
    rows = list(csv.reader(io.StringIO(run(ANSWERS, "--format", "csv"))))
    assert [row[:5] for row in rows] == [
        ["student", "a", "b", "c", "total"],
        ["S01", "1", "1", "2", "4"],
        ["S02", "1", "1", "2", "4"],
        ["S03", "0", "0", "0", "0"],
        ["S04", "1", "0", "0", "1"],
        ["S05", "1", "0", "0", "1"],
    ]
    report = json.loads(run(ANSWERS, "--format", "json"))
    assert [(doubt["student"], doubt["question"]) for doubt in report["review"]] == [("S05", "b")]
    assert report["students"][4]["marks"]["c"]["verdict"] == "blank"
    assert report["mistakes"][0] == {"question": "a", "mistake": "trials-for-failures", "count": 1}


def test_an_error_carried_forward():
    assert totals(ANSWERS, carry_forward=0.5) == {"S01": 4, "S02": 4, "S03": 1.5, "S04": 1, "S05": 1}


def test_a_wrong_evidence_or_probability_carried_forward(tmp_path):
    problem = sb.Problem.from_toml(
        """model = "h ~ {A, B}; x | h = A ~ Bernoulli(0.2); x | h = B ~ Bernoulli(0.6)"
        data = { x = 1 }
        ask = { a = "evidence()", b = "P(h = A)", c = "P(next(x) = 1)" }"""
    )
    table = saved(tmp_path, "t.csv", "student,a,b,c\nS1,0.8,1/8,0.55\nS2,0.4,1/8,0.55\nS3,0.8,1/9,0.54\n")
    grades = sb.grade(problem, table, carry_forward=1)
    assert [[mark.carried_from for mark in s.marks.values()] for s in grades.students] == [
        ["", "a", "b"],
        ["", "", "b"],
        ["", "", ""],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Email Address,(a) Find the posterior,b. What is its mean?,Question c,b [Score]\n"
        '2026/01/05 10:00,S1,"Beta(7,3)",0.7,3/13,-- / 1\n',
        "\ufeffQuiz 3\r\n\r\nName;A;B;C\r\nS1;Beta(7,3);0,7;0,231\r\n;;;\r\n",
        "student\ttheta\tE[theta]\tP(next(z) = 5)\nS1\tBeta(7, 3)\t'7/10\t=3/13\n",
        "Last name,Email address,Question 1,Response 1,Question 2,Response 2,Question 3,Response 3\n"
        'S,S1,Find the posterior,"Beta(7, 3)",Find its mean,0.7,Predict,3/13\n',
        'name,id,81234: theta,1.0,81235: E[theta],1.0,81236: (c) Predict,2.0\nS1,7,"Beta(7, 3)",0,0.7,0,3/13,0\n',
    ],
)
def test_tables_as_they_are_exported(tmp_path, text):
    assert totals(saved(tmp_path, "answers.csv", text)) == {"S1": 4}


def test_a_workbook_and_its_dates(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student", "a", "b", "c"], [1001, "Beta(7,3)", 0.7, "13-Mar"]):
        book.active.append(row)
    book.save(tmp_path / "answers.xlsx")
    (student,) = sb.grade(QUIZ, tmp_path / "answers.xlsx").students
    assert (student.name, student.total, student.marks["c"].verdict) == ("1001", 2, "undecided")


def test_a_missing_column_is_an_error(tmp_path):
    assert "no column for 'c'" in run(saved(tmp_path, "t.csv", "student,a,b\nS1,1,2\n"), status=2)


def test_bad_rows_and_duplicates_are_listed_and_change_nobody_else(tmp_path):
    text = 'student,a,b,c\nS1,Beta(7,3),0.7,3/13\nS2,"Beta(7,3)",9^9^9^9,3/13\nS3,,0.7,\ns3 ,,0.75,\n'
    grades = sb.grade(QUIZ, saved(tmp_path, "t.csv", text))
    assert [student.total for student in grades.students] == [0, 3, 1, 0]
    assert [doubt.reason.split()[0] for doubt in grades.review] == [
        "this",
        "undecided:",
        "duplicate",
        "duplicate",
    ]


def test_unevaluated_and_lucky_answers_are_listed(tmp_path):
    problem = sb.Problem.from_toml('model = "t ~ Beta(60, 59)"\nask = { a = "E[t]" }')
    text = 'student,a\nS1,0.504\nS2,"\\int_0^1 t^{60}(1-t)^{58} dt / B(60, 59)"\nS3,60/119\n'
    grades = sb.grade(problem, saved(tmp_path, "t.csv", text))
    assert [student.total for student in grades.students] == [1, 1, 1]
    assert "mode-for-mean" in grades.review[0].reason
    assert "unevaluated" in grades.review[1].reason


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": [source]} for kind, source in cells]})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.toml", "student = 'S'\n[answers]\na = 'Beta(7, 3)'\nb = 0.7\nc = '\\frac{3}{13}'\n"),
        ("s.toml", 'a = Beta(7, 3)\nb = 7/10  # the mean\nc = "\\frac{3}{13}"\n'),
        ("s.md", "# Quiz\n\n**(a)** $Beta(7, 3)$\n\nb) 0.7\n\n- c: 3/13\n"),
        (
            "s.md",
            "## Question a\nSo $\\boxed{Beta(7,3)}$.\n## b\nHere\na = 7.\n\n"
            "**Answer:** 7/10\n## (c) Predictive\n$$3/13$$\n",
        ),
        (
            "s.md",
            "First $\\boxed{Beta(7,3)}$, then $\\boxed{0.7}$ and\n"
            "$$\\boxed{\\frac{3}{13}}$$<!-- \\boxed{1} -->",
        ),
        (
            "s.tex",
            "\\begin{document}\\begin{enumerate}\n\\item[(a)] $\\mathrm{Beta}(7,3)$ % sure\n"
            "\\item[b)] $70\\%$\n"
            "\\item[(c)] We get \\[ \\boxed{3/13} \\]\n\\end{enumerate}\n\\end{document}\n",
        ),
        (
            "s.ipynb",
            notebook(
                ("markdown", "### (a)\nBeta(7, 3)"),
                ("code", "b = 7/10\nc = r'\\frac{3}{13}'\nraise SystemExit"),
            ),
        ),
        (
            "s.tex",
            "\\begin{enumerate}\n\\item The posterior is $\\mathrm{Beta}(7,3)$.\n\\item $0.7$\n"
            "\\item From $1/2$ we get $\\boxed{3/13}$\n\\end{enumerate}\n",
        ),
        (
            "s.tex",
            "\\documentclass{article}\n\\newcommand{\\Be}[2]{\\mathrm{Beta}(#1, #2)}\n"
            "\\def\\final#1{\\boxed{#1}}\n\\begin{document}\n"
            "\\section*{(a)} $\\Be{7}{3}$\n\n(b) So $\\final{70\\%}$.\n\n(c) $3/13$\n\\end{document}\n",
        ),
        ("s.md", "1. Beta(7, 3)\n2. So the mean is 7/10 (70%).\n3. 3/13\n"),
        ("s.txt", "a = Beta(7, 3)\nb = .7\nc = 3/13\n"),
        ("s/quiz.md", "a. Beta(7, 3)\nb. 0.7\nc. 3/13\n"),
    ],
)
def test_a_folder_of_files(tmp_path, name, text):
    saved(tmp_path, name, text)
    saved(tmp_path, "t.ipynb", "{ broken")
    saved(tmp_path, "u.pdf", "")
    saved(tmp_path, ".DS_Store", "")
    assert totals(tmp_path) == {"s": 4, "t": 0, "u": 0}


NESTED = """model = "theta ~ Beta(7, 3)"
ask = { 1a = "theta", 1b = "E[theta]", 1c = "mode(theta)", 2 = "E[1 - theta]" }"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "s.md",
            "# HW\n## Problem 1\n(a) So $\\boxed{Beta(7,3)}$\n\n(b) Answer: 0.7\n(c) 3/4\n## Problem 2\n0.3",
        ),
        ("s.txt", "1.\na) Beta(7, 3)\nb) 0.7\nc) 3/4\n2.\n0.3"),
        ("s.txt", "2. 0.3\n1. a) Beta(7, 3)\n   b) 0.7\n   c) 3/4"),
        ("s.md", "**Q1 (a)** Beta(7, 3)\n\n### 1(b)\n0.7\n\n1.c: 3/4\n\nQ2: 0.3"),
        ("s.md", "## Question 1\n### Part a\nBeta(7, 3)\n### Part b\n0.7\n### Part c\n3/4\n## 2\n0.3"),
        (
            "s.tex",
            "\\begin{enumerate}\n\\item\n\\begin{enumerate}\n\\item Beta(7, 3)\n\\item 0.7\n\\item 3/4\n"
            "\\end{enumerate}\n\\item 0.3\n\\end{enumerate}",
        ),
        ("s.toml", '2 = 0.3\n[1]\na = "Beta(7, 3)"\nb = 0.7\nc = "3/4"'),
        ("t.csv", 'student,1(a),Q1 (b),Question 1 c: the mode,2.\nS,"Beta(7, 3)",0.7,3/4,0.3'),
        ("t.csv", 'student,Response 1,Response 2,Response 3,Response 4\nS,"Beta(7, 3)",0.7,3/4,0.3'),
    ],
)
def test_parts_within_numbered_questions(tmp_path, name, text):
    grades = sb.grade(sb.Problem.from_toml(NESTED), saved(tmp_path, name, text))
    assert (grades.students[0].total, grades.review) == (4, [])


@pytest.mark.parametrize(
    ("name", "text", "total"),
    [
        ("s.md", "## Problem 1\n(i) Beta(7, 3)\n\n**(ii)** 0.7\n(iii) 3/4\n## Problem 2\n0.3", 4),
        ("s.txt", "1. i) Beta(7, 3)\nii) 0.7\niii) 3/4\n2. 0.3", 4),
        ("s.txt", "1(i) Beta(7, 3)\n1(ii) 0.7\n1(iii) 3/4\n2. 0.3", 1),
        (
            "s.tex",
            "\\section*{1}\n\\item[(i)] Beta(7, 3)\n\\item[(ii)] 0.7\n\\item[(iii)] 3/4\n\\section*{2}\n0.3",
            4,
        ),
        ("s.md", "## Problem 1\n(i) Beta(7, 3)\n(iii) 3/4\n## Problem 2\n0.3", 1),
        (
            "s.md",
            "## Problem 1\n(i) \\boxed{Beta(7, 3)}\n(iii) \\boxed{3/4}\n(ii) \\boxed{0.7}\n## Problem 2\n0.3",
            1,
        ),
        ("s.md", "## Problem 1\n(i) 0.7\n(ii) 3/4\n## Problem 2\n0.3", 1),
    ],
)
def test_roman_numerals_go_in_order_or_to_a_person(tmp_path, name, text, total):
    grades = sb.grade(sb.Problem.from_toml(NESTED), saved(tmp_path, name, text))
    assert (grades.students[0].total, bool(grades.review)) == (total, total < 4)


def test_roman_numerals_after_the_number_of_their_question(tmp_path):
    problem = sb.Problem.from_toml(NESTED.replace(" 2 =", " 2a ="))
    path = saved(tmp_path, "s.txt", "1(i) Beta(7, 3)\n1(ii) 0.7\n1(iii) 3/4\n2(i) 0.3")
    assert sb.grade(problem, path).students[0].total == 4


@pytest.mark.parametrize("count", [3, 5])
def test_numbered_columns_go_in_order_only_if_there_are_as_many(tmp_path, count):
    header = ",".join(f"Response {number + 1}" for number in range(count))
    with pytest.raises(sb.SymbayesError, match="no column for '1a'"):
        sb.grade(sb.Problem.from_toml(NESTED), saved(tmp_path, "t.csv", f"student,{header}\nS,1"))


@pytest.mark.parametrize(
    ("files", "is_listed"),
    [
        ({"s.md": "(a) $\\boxed{Beta(7, 3)}$\n\n(b) **Answer:** 0.7\n\n(c)\n"}, False),
        ({"s.txt": "a = Beta(7, 3)\nb = 0.7"}, False),
        ({"s.md": "The last is 3/13.\n\n(a) Beta(7, 3)\n(b) 0.7"}, True),
        ({"s.md": "(a) Beta(7, 3)\n(b) $\\boxed{0.7}$\n\nThird part: 3/13"}, True),
        ({"s.ipynb": notebook(("code", "b = 0.7\nc = three / thirteen"))}, True),
        ({"s/work.md": "(b) 0.7", "s/photo.jpg": "?"}, True),
    ],
)
def test_a_blank_beside_content_that_was_not_used_is_listed(tmp_path, files, is_listed):
    for name, text in files.items():
        saved(tmp_path, name, text)
    assert bool(sb.grade(QUIZ, tmp_path).review) == is_listed


def test_a_compiled_file_beside_its_source_is_no_second_submission(tmp_path):
    saved(tmp_path, "s.tex", "(b) $0.7$")
    saved(tmp_path, "s.pdf", "")
    grades = sb.grade(QUIZ, tmp_path)
    assert ([student.total for student in grades.students], grades.review) == ([1], [])


def test_a_table_in_an_answer_is_not_taken_for_labels(tmp_path):
    problem = sb.Problem.from_toml('model = "h ~ {A: 1, B: 3}"\nask = { a = "h", b = "P(h = A)" }')
    (student,) = sb.grade(problem, saved(tmp_path, "s.md", "(a)\nA: 0.25\nB: 0.75\n\n(b) 1/4\n")).students
    assert student.total == 2


def test_nor_is_it_taken_for_the_parts_of_a_numbered_question(tmp_path):
    problem = sb.Problem.from_toml('model = "h ~ {A: 1, B: 3}"\nask = { 1a = "h", 1b = "P(h = A)" }')
    (student,) = sb.grade(problem, saved(tmp_path, "s.md", "1a)\nA: 0.25\nB: 0.75\n\n1b) 1/4\n")).students
    assert student.total == 2


def test_a_dash_is_a_blank(tmp_path):
    (student,) = sb.grade(QUIZ, saved(tmp_path, "t.csv", "student,a,b,c\nS1,-,...,\n")).students
    assert {mark.verdict for mark in student.marks.values()} == {"blank"}


def test_two_boxes_for_one_question_are_left_to_a_person(tmp_path):
    (student,) = sb.grade(QUIZ, saved(tmp_path, "s.md", r"(b) $\boxed{0.7}$ or $\boxed{0.75}$")).students
    assert student.marks["b"].verdict == "undecided"


def test_overrides_survive_regrading_until_the_answer_changes(tmp_path):
    sheet = saved(
        tmp_path, "review.csv", run(ANSWERS, "--format", "review").replace("S05,b,,,", "S05,b,0.5,Pick one.,")
    )
    run(ANSWERS, "--overrides", sheet, "--format", "review", "-o", sheet)
    grades = sb.grade(QUIZ, ANSWERS, overrides=sheet)
    assert (grades.students[4].total, grades.review) == (1.5, [])
    changed = saved(tmp_path, "new.csv", ANSWERS.read_text(encoding="utf-8").replace("7/10 or 3/4", "2/3"))
    grades = sb.grade(QUIZ, changed, overrides=sheet)
    assert grades.students[4].total == 1
    assert "another answer" in grades.review[0].reason


@pytest.mark.parametrize(
    ("row", "cause"), [("S09,a,1", "no student"), ("S01,z,1", "no question"), ("S01,a,x", "number")]
)
def test_a_bad_override_is_an_error(tmp_path, row, cause):
    error = run(
        ANSWERS, "--overrides", saved(tmp_path, "o.csv", f"student,question,points\n{row}\n"), status=2
    )
    assert cause in error
    assert "line 2" in error


def test_what_students_write_stays_text(tmp_path):
    table = saved(tmp_path, "t.csv", "student,a,b,c\n=1+1,<script>x</script>,=SUM(A1),@x\n../<script>,,-1,\n")
    for form in ("csv", "review"):
        cells = [cell for row in csv.reader(io.StringIO(run(table, "-f", form))) for cell in row]
        assert "'=1+1" in cells
        assert not any(cell.startswith(("=", "@", "-")) for cell in cells)
    assert "<script" not in run(table, "-f", "html", "--feedback", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["1_1.txt", "script.txt"]


def test_gradescope(tmp_path):
    (tmp_path / "submission").mkdir()
    assert json.loads(run(tmp_path / "submission", "--format", "gradescope"))["score"] == 0
    saved(tmp_path, "submission/first.md", "(a) Beta(7, 3)\n")
    saved(tmp_path, "submission/second.md", "(b) 3/4\n")
    saved(tmp_path, "submission/scan.pdf", "")
    results = json.loads(run(tmp_path / "submission", "--format", "gradescope"))
    assert results["score"] == 1
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(1, 1), (0, 1), (0, 2)]
    assert "0.7" not in results["tests"][1]["output"]
    assert "one submission" in run(ANSWERS, "--format", "gradescope", status=2)


def test_several_processes_give_the_same_grades(monkeypatch):
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(workers, "_WORTH_SHARING", 0)
    assert sb.grade(QUIZ, ANSWERS, jobs=2) == sb.grade(QUIZ, ANSWERS)


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group")
@pytest.mark.parametrize("ending", ["Ctrl-C", "killed"])
def test_no_worker_outlives_the_run(tmp_path, ending):
    rows = "".join(f"S{k},,\\sum_{{j=1}}^{{{500 + k}}} \\ln j,\n" for k in range(5000))
    table, output = saved(tmp_path, "t.csv", f"student,a,b,c\n{rows}"), tmp_path / "grades.csv"
    script = """
import multiprocessing, threading, time
from symbayes.cli import program

def announce():
    while len(multiprocessing.active_children()) < 2:
        time.sleep(0.05)
    time.sleep(0.5)
    print("sharing", flush=True)

threading.Thread(target=announce, daemon=True).start()
program()
"""
    command = [sys.executable, "-c", script, "grade", QUIZ, table, "-j", "2", "-o", output]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, start_new_session=True) as run:
        assert run.stdout.readline() == "sharing\n"
        os.killpg(run.pid, signal.SIGINT) if ending == "Ctrl-C" else run.kill()
        _, errors = run.communicate(timeout=60)  # the pipes close only once every worker has ended
    assert run.returncode == (130 if ending == "Ctrl-C" else -signal.SIGKILL)
    assert "Traceback" not in errors
    assert not output.exists()


def recipes(language):
    page = (FOLDER.parent / "grading.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


@pytest.mark.skipif(not shutil.which("bash"), reason="the recipe is a bash script")
def test_the_gradescope_recipe(tmp_path):
    saved(tmp_path, "source/quiz.toml", QUIZ.read_text(encoding="utf-8"))
    saved(tmp_path, "submission/answers.toml", "a = 'Beta(7, 3)'\nc = '3/13'")
    (tmp_path / "results").mkdir()
    script = recipes("sh")[1].replace("/autograder/venv/bin/python", shlex.quote(sys.executable))
    subprocess.run(["bash", "-c", script.replace("/autograder", tmp_path.as_posix())], check=True)
    results = json.loads((tmp_path / "results/results.json").read_text(encoding="utf-8"))
    assert results["score"] == 3
    assert results.keys() <= {"score", "output", "output_format", "visibility", "extra_data", "tests"}
    for test in results["tests"]:
        assert test.keys() <= {
            "name",
            "score",
            "max_score",
            "status",
            "output",
            "output_format",
            "extra_data",
        }
        assert (test["status"], test["output_format"]) == ("passed" if test["score"] else "failed", "text")


@pytest.mark.parametrize("cell", [1, 2], ids=["nbgrader", "Otter"])
def test_the_notebook_recipes(capfd, cell):
    answer, tests = recipes("python")[0], recipes("python")[cell]
    exec(answer + tests, {})
    with pytest.raises(AssertionError, match="mode-for-mean"):
        exec(answer.replace("7/10", "3/4") + tests, {})
    assert capfd.readouterr().err == ""
