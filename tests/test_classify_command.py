"""`symbayes classify` and `symbayes project`, as a user runs them."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn import decomposition, discriminant_analysis

from symbayes.cli import main
from symbayes.export.formats import FORMATS

IRIS = Path(__file__).parents[1] / "derivations/classes/iris.csv"
X = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
Y = np.repeat([0, 1, 2], 50)


def run(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def answers(*words):
    return json.loads(run(*words, "-f", "json"))["answers"]


def saved(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.fixture
def table(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("form", [form for form in FORMATS if form != "pdf"])
def test_every_format(form):
    assert "147/150" in run("classify", IRIS, "--label", "species", "-m", "qda", "--format", form)
    assert "32.1919" in run("project", IRIS, "--label", "species", "--format", form)


def test_the_divisor_and_the_priors_are_stated():
    text = " ".join(run("classify", IRIS, "-l", "species", "--priors", "0.5,1/4,0.25").split())
    assert "n − K = 147" in text
    assert "as given: 1/2 for setosa" in text
    assert "22 parameters" in text


def test_json_is_exact():
    found = answers("classify", IRIS, "-l", "Species", "--estimator", "mle", "-p", "5.9, 3.2, 4.8, 1.8")
    assert found["estimates"]["covariances"][0][0][0] == "64927/250000"
    assert found["confusion"]["misclassified"] == found["leave_one_out"]["misclassified"] == [70, 83, 133]
    assert found["point_1"]["probabilities"]["versicolor"] == "0.249077"


def test_a_choice_of_columns():
    found = answers("classify", IRIS, "-l", "species", "-m", "qda", "-c", "petal_length,Petal_Width")
    assert found["estimates"]["features"] == ["petal_length", "petal_width"]
    assert {one["shape"] for one in found["boundaries"]["shapes"]} <= {"ellipse", "hyperbola"}


def test_saved_posteriors_agree_with_scikit_learn(tmp_path):
    run("classify", IRIS, "-l", "species", "--estimator", "mle", "--save", tmp_path / "out.csv")
    expected = discriminant_analysis.LinearDiscriminantAnalysis().fit(X, Y).predict_proba(X)
    assert [row[2:] for row in saved(tmp_path / "out.csv")[1:]] == [[f"{p:.6f}" for p in r] for r in expected]


def test_saved_components_agree_with_scikit_learn(tmp_path):
    run("project", IRIS, "-m", "pca", "-k", "2", "--save", tmp_path / "out.csv")
    expected = [[f"{a:.5f}", f"{b:.6f}"] for a, b in decomposition.PCA(2).fit_transform(X)]
    assert [row[1:] for row in saved(tmp_path / "out.csv")[1:]] == expected


def test_a_coordinate_between_two_roundings_gets_one_more_place(table):
    found = answers(
        "project", table("x\n-1\n1\n"), "-m", "pca", "-p", "0.123455", "-p", "0.1234549999999999999"
    )
    assert found["points"]["coordinates"] == [["0.123455"], ["0.12345"]]


def test_a_second_table_with_a_tie_and_labels_that_look_like_formulas(table, tmp_path):
    train = table("name;x;kind\np;0,1;=a\nq;0,2;=a\nr;0,4;b\ns;0,5;b\n")
    new = table("other,X\n1,0.3\n2,0\n", "new.csv")
    text = run("classify", train, "-l", "kind", "--predict", new, "--save", tmp_path / "out.csv")
    assert "tie: =a or b" in text
    assert "no numbers: name" in text
    assert [row[1] for row in saved(tmp_path / "out.csv")[1:]] == ["tie: '=a or b", "'=a"]


def test_labels_that_are_nearly_the_same(table):
    text = run("classify", table("x,kind\n1,caf\xe9\n2,cafe\u0301\n5,Tea\n6,tea\n8,tea\n"), "-l", "kind")
    assert "in 3 classes" in text
    assert "'Tea' and 'tea' are spelt nearly alike" in text


def test_many_rows_with_padded_labels(table):
    lines = (f"{i % 7 + 10 * (i % 20)},{' ' * (i % 2)}k{i % 20}" for i in range(3000))
    found = answers("classify", table("x,kind\n" + "\n".join(lines)), "-l", "kind")
    assert found["confusion"]["counts"] == (150 * np.eye(20, dtype=int)).tolist()


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["classify"], "QDA in Fisher's plane"),
        (["classify", "-c", "petal_length,petal_width"], "QDA: 147/150 right"),
        (["classify", "--figure", "histogram"], "prior × density"),
        (["project"], "PC1 (92.5%)"),
        (["project", "--figure", "pairs", "-c", "sepal_length,sepal_width"], "sepal_width"),
    ],
)
def test_plots(words, shown, tmp_path):
    run(words[0], IRIS, "-l", "species", *words[1:], "--plot", tmp_path / "plot.svg")
    assert shown in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,kind\n1,a\n,a\n3,b\n", [], "line 3, column 'x': the cell is empty"),
        ("x,kind\n1,a\n2,NA\n3,b\n", [], "line 3, column 'kind': the label is missing"),
        ("x,kinds\n1,a\n", [], "did you mean 'kinds'"),
        ("x,kind\n1,a\n2,a\n3,b\n", ["-p", "1,2"], "the point '1,2': it needs one value for each of x"),
        ("x,kind\n1,a\n2,a\n3,b\n", ["--priors", "a=0.5,c=0.5"], "the classes are a, b"),
        ("x,kind\n1,a\n2,a\n3,b\n", ["-c", "kind"], "cannot be a feature too"),
        ("x,kind\n1,a\n2,a\n3,b\n", ["--figure", "regions"], "choose two columns"),
    ],
)
def test_bad_input_writes_nothing(text, options, message, table, tmp_path):
    outputs = ["-o", tmp_path / "out.md", "--save", tmp_path / "out.csv", "--plot", tmp_path / "out.png"]
    assert message in run("classify", table(text), "-l", "kind", *options, *outputs, status=2)
    assert not list(tmp_path.glob("out.*"))


def numbered(table, name, numbers):
    lines = IRIS.read_text().splitlines()
    return table("\n".join(f"{first},{line}" for first, line in zip([name, *numbers], lines, strict=True)))


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        *((name, range(1, 151)) for name in ["Id", "index", "No.", "S.No", "#", "Row", "row_number", "番号"]),
        ("Unnamed: 0", range(150)),
        ("", range(150)),
        ("obs", [f"{k * 7 % 150}.0" for k in range(150)]),
        ("PassengerId", range(1000, 1450, 3)),
    ],
)
def test_a_column_that_numbers_the_rows_is_left_out_and_named(name, numbers, table):
    path = numbered(table, name, numbers)
    for command, expected in [("classify", "147/150"), ("project", "32.1919")]:
        output = run(command, path, "-l", "species")
        assert expected in output
        assert re.search(f"Left out for .*: {re.escape(name or 'column 1')}\\.", output)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("year", range(1850, 2000)),
        ("acid", range(150)),
        ("index", range(0, 300, 2)),
        ("id", [k % 7 for k in range(150)]),
        ("NO", [k + 0.5 for k in range(150)]),
    ],
)
def test_other_columns_of_numbers_are_features(name, numbers, table):
    assert "5 features" in run("classify", numbered(table, name, numbers), "-l", "species")


def test_an_index_can_be_chosen(table):
    output = run("classify", numbered(table, "Id", range(150)), "-l", "species", "-c", "Id,petal_width")
    assert "2 features" in output
    assert "Left out" not in output
    assert "only numbers the rows" in run("classify", table("id,c\n1,a\n2,a\n3,b\n"), "-l", "c", status=2)


@pytest.mark.parametrize(("form", "unit"), [("{} cm", "cm"), ("${}", "$"), ("{}°C", "°C")])
def test_a_column_with_a_unit_is_not_passed_over(tmp_path, form, unit):
    rows = [f"S{k},{form.format(k * k / 4)},{k % 3},{'ab'[k % 2]}" for k in range(8)]
    (file := tmp_path / "units.csv").write_text("\n".join(["name,size,age,kind", *rows]), encoding="utf-8")
    assert f"unit '{unit}'" in run("classify", file, "--label", "kind", status=2)
    assert "age" in run("classify", file, "--label", "kind", "--columns", "age")
