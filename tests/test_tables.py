"""The table reader, on files as people save them."""

import csv
import random
from fractions import Fraction
from itertools import compress

import numpy as np
import openpyxl
import pytest
from flint import fmpq

from symbayes.core import limits
from symbayes.core.errors import LimitError, SymbayesError
from symbayes.discriminant.moments import moments_of
from symbayes.discriminant.rows import Rows
from symbayes.files.cells import Cells
from symbayes.files.numerals import number, plain_decimals
from symbayes.files.tables import read_table

HEIGHTS = [fmpq(3, 2), fmpq(-1, 10), fmpq(2)]


@pytest.fixture
def table(tmp_path):
    def read(text):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path)

    return read


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "height,kind\n1.5,a\n-0.1,b\n2,a\n",
        "height\tkind\r\n1.5\ta\r\n-0.1\tb\r\n2\ta",
        "height,kind\r1.5,a\r-0.1,b\r2,a\r",
        "\ufeffheight;kind\n1,5;a\n-0,1;b\n2;a\n",
        "sep=;\nheight;kind\n1.5;a\n-.1;b\n2.;a\n",
        "A survey\n\nheight,kind\n1.5,a\n\n-0.1,b\n,\n2,a\n \n",
        "A survey,,\nDate:,2020,\n,,\nheight,kind,age\n1.5,a,1\n-0.1,b,2\n2,a,3\n",
        " Height , KIND \n 1.5 , a \n  -0.1,b  \n\xa02\xa0, a\n",
        ",height,kind\n0,1.5,a\n1,-0.1,b\n2,2,a\n",
        '"","height","kind"\n"1","1.5","a"\n"2","-0.1","b"\n"3","2","a"\n',
        'height,kind\n"1,5",a\n"-0,1",b\n2,a\n',
        "height,kind\n15e-1,a,\n−10%,b,\n+4/2,a,\n",
        'height,note,kind\n1.5,"x, ""y""\nz",a\n-0.1,5" tall,b\n2,,a\n',
        "height,kind\n１．５,a\n－０．１,b\n２００％,a\n",
        'height, note, kind\n1.5, "x, y", a\n-0.1, "z", b\n2, , a\n',
        'height,note,kind\n1.5,5" tall,a\n-0.1,6",b\n2,,a\n',
        "height,2019,2020,kind\n1.5,1,2,a\n-0.1,3,4,b\n2,5,6,a\n",
    ],
)
def test_every_spelling_gives_the_same_table(table, text):
    read = table(text)
    assert read.numbers("height") == HEIGHTS
    assert read.texts("kind") == ["a", "b", "a"]


@pytest.mark.parametrize(
    "text",
    ["x\n1.5\n-0.1\n2\n", "x\n1,5\n-0,1\n2\n", "Survey\n\nx\n1.5\n-0.1\n2\n", ",x\n0,1.5\n1,-0.1\n2,2"],
)
def test_one_column(table, text):
    assert table(text).numbers("x") == HEIGHTS


def test_columns_that_pandas_numbered(table):
    assert table(",0,1\n0,1.5,2.5\n1,-0.1,3\n2,2,4\n").numbers("0") == HEIGHTS


def test_thousands_are_read_where_they_are_certain(table):
    assert table("x;y\n1.234,5;1\n1.000.000;2\n1 234;3\n").numbers("x") == [fmpq(2469, 2), 10**6, 1234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n\n,3\n", "line 4, column 'x': the cell is empty"),
        ("y,x\n1,2\n3\n4,5\n", "line 3, column 'x': the cell is empty"),
        ('x\n1\n""\n2\n', "line 3, column 'x': the cell is empty"),
        ("x\n1\nabc\n2\n3\n", "line 3, column 'x': 'abc' is not a number"),
        ("x\nabc\n1\n2\n", "line 2, column 'x': 'abc' is not a number"),
        ("x,y\n1,2\n1e,3\n", "'1e' is not a number"),
        ("x,y\n1,2\n1e2e3,3\n", "'1e2e3' is not a number"),
        ("x,y\n1,2\n1e1.5,3\n", "'1e1.5' is not a number"),
        ("x,y\nNA,2\n1,3\n", "line 2, column 'x': the value is missing"),
        ('x,y\n1,"a\nb"\n1.2.3,c\n', "line 4, column 'x': '1.2.3' is not a number"),
        ("x,y\n1,2\ninf,3\n", "'inf' is not a number"),
        ("x,y\n1e999999999,2\n", "at most 1,000 decimal places"),
        ('x,y\n"1,234",2\n', "'1,234' is ambiguous"),
        ("x;y\n1.234;2\n", "'1.234' is ambiguous"),
        ("x,y\n1,2\n1,5,2\n3,4\n", "line 3: this row has 3 cells, but the header has 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2: this row has 4 cells, but the header has 2"),
        ("1.5,2.5,a\n3.5,4.5,b\n", "add a first row that names the columns"),
        ("x,x\n1,2\n", "2 columns are named 'x'"),
        ("xs,y\n1,2\n", "no column 'x'; did you mean 'xs'"),
        ("x,y\n", "no rows"),
        ("\n\n", "empty"),
        ("x,y\n1,é\n".encode("latin-1"), "line 2: this is not UTF-8"),
    ],
)
def test_faults_are_named(table, text, message):
    with pytest.raises(SymbayesError, match=f"data.csv.*{message}"):
        table(text).numbers("x")


def test_an_empty_text_is_an_error(table):
    with pytest.raises(SymbayesError, match="line 3, column 'y': the cell is empty"):
        table("x,y\n1,a\n2, \n").texts("y")


def test_a_missing_file(tmp_path):
    with pytest.raises(SymbayesError, match="cannot read the file"):
        read_table(tmp_path / "absent.csv")


def test_the_limit(table, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 10)
    with pytest.raises(LimitError, match="more than 10 cells"):
        table("x,y\n" + "1,2\n" * 5)


def test_a_file_that_is_one_endless_line(table):
    with pytest.raises(SymbayesError, match="the first line is longer than"):
        table("x" * 2_000_000)


def test_random_decimals_agree_with_fractions(table):
    draw = random.Random(1)

    def digits():
        return "".join(draw.choices("00123456789", k=draw.randint(1, 14)))

    cells = [
        draw.choice(["", "-"]) + digits() + draw.choice(["", f".{digits()}", f".{digits()}e-7", "E+12", "e5"])
        for _ in range(20_000)
    ] + ["9223372036854775808", "18446744073709551617", "0.00012345678901234567"]
    got = table("x\n" + "\n".join(cells)).numbers("x")
    assert [Fraction(int(value.p), int(value.q)) for value in got] == list(map(Fraction, cells))


def test_random_text_survives_the_csv_module(tmp_path):
    draw = random.Random(2)
    rows = [["a" + "".join(draw.choices('b,;"\n é', k=4)) + "z" for _ in "xyz"] for _ in range(300)]
    with open(tmp_path / "t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list("xyz"), *rows])
    read = read_table(tmp_path / "t.csv")
    assert [list(row) for row in zip(*map(read.texts, "xyz"), strict=True)] == rows


def test_a_workbook(tmp_path):
    rows = [["Survey"], [], [None, "Height", "kind"], [None, 1.5, "a"], [None, -0.1, 7], [None, "2", None]]
    read = read_table(workbook(tmp_path / "t.xlsx", notes=[["About"], ["it"]], data=rows))
    assert read.numbers("height") == HEIGHTS
    assert read.cells("kind") == ["a", "7", ""]
    assert str(read.place(2, "kind")).endswith("t.xlsx, row 6, column 'kind'")


def test_a_workbook_with_two_tables(tmp_path):
    path = workbook(tmp_path / "t.xlsx", one=[["x", "y"], [1, 2]], two=[["x", "y"], [3, 4]])
    assert read_table(path, sheet="two").numbers("x") == [3]
    with pytest.raises(SymbayesError, match="'one', 'two' each hold a table"):
        read_table(path)


def test_a_workbook_with_decimal_commas_as_text(tmp_path):
    read = read_table(workbook(tmp_path / "t.xlsx", data=[["x", "y"], ["1,5", "2.500"], ["0,25", 3]]))
    assert read.numbers("x") == [fmpq(3, 2), fmpq(1, 4)]
    with pytest.raises(SymbayesError, match="ambiguous"):
        read.numbers("y")


def test_a_stray_cell_in_a_far_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(LimitError):
        read_table(tmp_path / "t.xlsx")


def test_cells_read_at_once_agree_with_cells_read_one_by_one():
    draw = random.Random(3)
    cells = ["".join(draw.choices("0123456789012..--+eE %", k=draw.randint(0, 7))) for _ in range(30_000)]
    grid = Cells("".join(f"{cell}\n" for cell in cells).encode(), ",")
    spans = grid.spans(np.arange(len(cells)), 0)
    digits, places, is_read = plain_decimals(grid.bytes, spans, ".")
    assert 4000 < is_read.sum() < 25_000
    for cell, *found in compress(zip(grid.strings(spans), digits, places, strict=True), is_read):
        assert (*found, 1) == number(cell, ".")


def test_a_table_large_enough_for_threads(tmp_path):
    X = np.random.default_rng(3).integers(-(10**7), 10**7, (70_000, 8))
    rows = (",".join(f"{value / 1000}" for value in row) for row in X.tolist())
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,d,e,f,g,h", *rows]))
    columns = read_table(tmp_path / "t.csv").decimals(list("abcdefgh"))
    assert (np.array([c.digits * 10 ** (3 - c.places.astype(int)) for c in columns]).T == X).all()
    (moments,) = moments_of(Rows(columns), [np.arange(len(X))])
    assert moments.products[0, 7] * 10**6 == sum(a * h for a, *_, h in X.tolist())
