import datetime
import gzip
import os

import numpy as np
import openpyxl
import pandas as pd
import pytest

from causalverify import InputError
from causalverify.scenarios import limits
from causalverify.scenarios.files import read_table

FRAME = pd.DataFrame({"town": ["Zürich", "Köln", "Lyon"], "d": [1, 0, 1], "y": [1234.5, np.nan, -0.25]})
PLAIN = "town,d,y\nZürich,1,1234.5\nKöln,0,\nLyon,1,-0.25\n"
SAVED_AS = {
    "plain": PLAIN.encode(),
    "a byte-order mark and CRLF": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "semicolons and decimal commas": "town;d;y\nZürich;1;1.234,5\nKöln;0;\nLyon;1;-0,25\n".encode(),
    "spaces in thousands": "town;d;y\nZürich;1;1\xa0234,5\nKöln;0;\nLyon;1;-0,25\n".encode(),
    "commas in thousands": PLAIN.replace("1234.5", '"1,234.5"').encode(),
    "a separator line": ("sep=;\n" + PLAIN.replace(",", ";")).encode(),
    "a title and empty rows": ("Survey of towns,,\n,,\n" + PLAIN + ",,\n\n").encode(),
    "padding and an empty last column": PLAIN.replace(",", " , ").replace("\n", ",\n").encode(),
    "Stata's dot": PLAIN.replace("0,\n", "0,.\n").encode(),
    "R's NA and a true minus": PLAIN.replace("0,\n", "0,NA\n").replace("-", "\N{MINUS SIGN}").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_csv_is_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "data.csv").write_bytes(SAVED_AS[form])
    pd.testing.assert_frame_equal(read_table(tmp_path / "data.csv").data.frame, FRAME)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("data.tsv", lambda path: FRAME.to_csv(path, sep="\t", index=False)),
        ("data.CSV.gz", lambda path: path.write_bytes(gzip.compress(PLAIN.encode()))),
        ("data.parquet", lambda path: FRAME.set_index("town").to_parquet(path)),
        ("data.dta", lambda path: FRAME.to_stata(path, write_index=False, version=118)),
        ("data.xlsx", lambda path: FRAME.to_excel(path, index=False, startrow=2)),
    ],
)
def test_every_format_gives_the_same_rows(tmp_path, name, save):
    save(tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name).data.frame, FRAME)


def test_scripts_get_a_plain_file_digit_for_digit(tmp_path):
    text = b"id,y\n007,0.10000000000000001\n008,1e-3\n"
    (tmp_path / "data.csv").write_bytes(text)
    assert read_table(tmp_path / "data.csv").csv == text


def test_single_precision_keeps_its_value(tmp_path):
    pd.DataFrame({"d": [0, 1], "y": np.float32([0.1, 0.7])}).to_stata(tmp_path / "data.dta", write_index=False)
    assert read_table(tmp_path / "data.dta").data.frame.y[0] == pytest.approx(float(np.float32(0.1)), rel=1e-14)


def test_a_comma_that_may_be_either_is_not_guessed(tmp_path):
    (tmp_path / "data.csv").write_text('d,y\n0,"1,234"\n1,"2,345"\n')
    assert list(read_table(tmp_path / "data.csv").data.frame.y) == ["1,234", "2,345"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data.csv", "", "holds no table"),
        ("data.csv", "d,y\n", "holds no table"),
        ("data.csv", PLAIN + "Total,2,1234.25\n", "row 5 is a total"),
        ("data.csv", PLAIN + PLAIN, "row 5 repeats the header"),
        ("data.csv", PLAIN + "Bern,1\n", "row 5 has 2 cells"),
        ("data.csv", PLAIN + "Bern,1,2,3\n", "row 5 has 4 cells"),
        ("data.csv", "y,y\n1,2\n", "2 columns are named 'y'"),
        ("data.csv", "PK\x03\x04\x14\x00\x00", "binary"),
        ("data.parquet", PLAIN, "cannot be read as .parquet"),
        ("data.csv", "d y\n1 2\n", "each row is one cell"),
        ("data.csv", '"d,y"\n"1,2"\n', "no quotes around a whole row"),
        ("data.csv", "d,y,x\n1,a\nb,c\n2,3\n", "row 2 has 2 cells"),
        ("data.xlsx", PLAIN, "the ending of its real format"),
        ("data.sav", PLAIN, "save it as .csv"),
        ("data.csv", PLAIN.replace("Köln", "Köln\0"), "line 3 has a NUL"),
        ("data.csv", PLAIN.replace("Köln", '"Köln'), "row 3 has a quote that does not close"),
        ("data.csv", "d,y\n" + "1,2\n" * 9 + "9,18\n", "row 11 is a total"),
        ("data.csv", "id,y\n" + "1,2\n" * 9 + "Average,2\n", "row 11 is a total"),
        ("data.csv", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("data.csv", "," * 20_000 + "\n", "more than the 20,000 columns"),
        ("data.csv", "1,2\n" * 5_000_002, "more than the 5,000,000 rows"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def seen_by_a_script(folder, content):
    (folder / "data.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / "data.csv").csv.decode()


GAPS = (".", "n/a", "N/A", "nan", "NULL", "None", "#N/A", "#DIV/0!", "<NA>", "\\N", "?", "..", ".a", "missing")
GAPS += ("#WERT!", "#VALEUR!", "#¡DIV/0!", "#N/D")
TYPED = {
    **{f"{mark} for a gap": PLAIN.replace("0,\n", f"0,{mark}\n") for mark in GAPS},
    "Windows-1252 with semicolons": PLAIN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "UTF-16 without its mark": PLAIN.encode("utf-16-le"),
    "two marks and an end-of-file sign": f"\ufeff\ufeff{PLAIN}\x1a",
    "CR alone": PLAIN.replace("\n", "\r"),
    "bars": PLAIN.replace(",", "|"),
    "tabs after the commas": PLAIN.replace(",", ",\t"),
    "no-break spaces around cells": PLAIN.replace(",", "\xa0,\u200b"),
    "split accents": PLAIN.replace("ü", "u\u0308"),
    "a title with a comma": "Towns, by size\n\n" + PLAIN,
    "a title of two cells": "Exported,2024-01-31,\n" + PLAIN,
    "empty rows within": PLAIN.replace("\n", "\n\n,,\n"),
    "notes below": PLAIN + "\nSource: the census, 2020\n* provisional\n",
    "a title with more cells than the table": "Towns, by size, and pay, in full\n" + PLAIN,
    "comments with commas": "# by Ann, Bo, Cy\n# on Monday\n" + PLAIN,
    "an underlined header": PLAIN.replace("y\n", "y\n---,---,---\n", 1),
    "rows of Windows-1252 below UTF-8": PLAIN.encode().replace("ö".encode(), b"\xf6"),
    "the same below a mark": PLAIN.encode("cp1252").join([b"\xef\xbb\xbf", b""]),
    "an empty first column": "".join(f",{line}\n" for line in PLAIN.splitlines()),
    "a currency": PLAIN.replace("1234.5", '"$1,234.5"').replace("-0.25", "-$0.25"),
    "Swiss thousands": PLAIN.replace("1234.5", "1'234.5"),
}


@pytest.mark.parametrize("form", TYPED)
def test_a_script_gets_the_clean_file_however_it_was_typed(tmp_path, form):
    assert seen_by_a_script(tmp_path, TYPED[form]) == PLAIN


@pytest.mark.parametrize(
    ("content", "plain"),
    [
        ("a, in m;b, in kg\n1,5;2,5\n", '"a, in m","b, in kg"\n1.5,2.5\n'),
        ("a;b\n,5;-,25\n", "a,b\n.5,-.25\n"),
        ("a;b\n1,234;1\n", "a,b\n1.234,1\n"),
        ("a;b\n1.234;1.234,5\n", "a,b\n1234,1234.5\n"),
        ("a;b\n1.234;0.5\n", "a,b\n1.234,0.5\n"),
        ('a,b\n"1,234",0.5\n', "a,b\n1234,0.5\n"),
        ("a,b\n0,x\n-,n/a\n", "a,b\n0,x\n,NA\n"),
    ],
)
def test_the_rest_of_the_file_settles_what_a_mark_means(tmp_path, content, plain):
    assert seen_by_a_script(tmp_path, content) == plain


@pytest.mark.parametrize(
    "content",
    [
        "a,b\nNA,NaN\n1,2\n",
        'a,b\n"two\nlines",1\n"say ""hi"", then",2\n',
        "a,b\n1,2\n2,4\n3,6\n",
        "town,y\nBern,1\nChur,\n",
        "rating,y\ngood,1\naverage,2\n",
        "a,b\n$1,5%\n€2,6%\n",
        "a,b\n5,missing\n-,missing\n",
    ],
)
def test_what_only_looks_untidy_stays_as_it_is(tmp_path, content):
    assert seen_by_a_script(tmp_path, content) == content


@pytest.mark.parametrize("suffix", [".dta", ".parquet"])
def test_narrow_integers_do_not_overflow(tmp_path, suffix):
    frame = pd.DataFrame({"age": np.int8([20, 100]), "pay": np.int16([300, 30_000])})
    frame.to_parquet(tmp_path / "data.parquet")
    frame.to_stata(tmp_path / "data.dta", write_index=False)
    table = read_table(tmp_path / f"data{suffix}")
    assert table.csv == b"age,pay\n20,300\n100,30000\n"
    assert list(table.data.numbers("age^2 * pay")) == [120_000, 300_000_000]


def test_ids_too_long_for_a_float_keep_their_groups_apart(tmp_path):
    (tmp_path / "data.csv").write_text("id,y\n" + "".join(f"{10**17 + each},1\n" for each in range(3)))
    assert list(read_table(tmp_path / "data.csv").data.terms(["id"], as_groups=True)[0].groups) == [0, 1, 2]


def test_stata_gives_codes_years_and_days(tmp_path):
    days = pd.to_datetime(["2020-01-31", "2021-02-01"])
    frame = pd.DataFrame({"arm": pd.Categorical(["a", "b"]), "year": days, "day": days, "town": [" Bern ", "n/a"]})
    frame.to_stata(tmp_path / "data.dta", write_index=False, convert_dates={"year": "ty", "day": "td"})
    expected = b"arm,year,day,town\n0,2020.0,2020-01-31,Bern\n1,2021.0,2021-02-01,NA\n"
    assert read_table(tmp_path / "data.dta").csv == expected


def workbook(folder, rows, merged=None, second=()):
    book = openpyxl.Workbook()
    for sheet, content in ((book.active, rows), (book.create_sheet("Codes"), second)):
        for row in content:
            sheet.append(row)
    if merged:
        book.active.merge_cells(merged)
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


def test_a_workbook_gives_merged_cells_days_and_errors_their_meaning(tmp_path):
    day = datetime.datetime(2020, 1, 31)
    rows = [["Towns"], [], ["town", "day", "y"], ["Bern", day, 1.234], [None, day, "#DIV/0!"]]
    table = read_table(workbook(tmp_path, rows, "A4:A5", second=[["About these data"]]))
    assert table.csv == b"town,day,y\nBern,2020-01-31,1.234\nBern,2020-01-31,\n"


@pytest.mark.parametrize(
    ("rows", "second", "message"),
    [
        ([["d", "y"], [1, "=A2*2"]], (), "the formula in B2 has no stored value"),
        ([["d", "y"], [1, 2]], [["a", "b"], [1, 2]], "2 sheets with a table"),
        ([["d", "y"]], (), "holds no table"),
    ],
)
def test_a_workbook_that_cannot_be_trusted_is_refused_with_its_cause(tmp_path, rows, second, message):
    with pytest.raises(InputError, match=message):
        read_table(workbook(tmp_path, rows, second=second))


@pytest.mark.parametrize("suffix", [".csv", ".dta", ".parquet", ".xlsx"])
def test_every_format_has_the_same_limit_of_cells(tmp_path, monkeypatch, suffix):
    save = {".csv": FRAME.to_csv, ".dta": FRAME.to_stata, ".parquet": FRAME.to_parquet, ".xlsx": FRAME.to_excel}
    save[suffix](tmp_path / f"data{suffix}")
    monkeypatch.setattr(limits, "MOST_CELLS", 8)
    with pytest.raises(InputError, match="more than the 8 cells allowed"):
        read_table(tmp_path / f"data{suffix}")


def test_a_huge_file_a_huge_archive_and_a_pipe_are_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_MB", 1)
    (tmp_path / "big.csv").write_bytes(b"1" * 2**21)
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(b"1" * 2**21))
    os.mkfifo(tmp_path / "pipe.csv")
    for name, message in {"big.csv": "larger than the 1 MB", "big.csv.gz": "unpacks", "pipe.csv": "device"}.items():
        with pytest.raises(InputError, match=message):
            read_table(tmp_path / name)


def test_a_row_that_is_merged_to_twice_its_height_counts_once(tmp_path):
    rows = [["d", "y"], [1, 2], [], [0, 3]]
    assert read_table(workbook(tmp_path, rows, "A2:A3")).csv == b"d,y\n1,2\n0,3\n"


@pytest.mark.parametrize(("cell", "read"), [("1,234", '"1,234"'), ("1,234.5", "1234.5"), ("2_x000D_", "2")])
def test_text_among_stored_numbers_is_a_number_only_if_it_is_plain_which(tmp_path, cell, read):
    assert read_table(workbook(tmp_path, [["d", "y"], [1, 0.5], [0, cell]])).csv.decode() == f"d,y\n1,0.5\n0,{read}\n"


def test_a_workbook_with_a_password_is_named(tmp_path):
    (tmp_path / "data.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(99))
    with pytest.raises(InputError, match="password"):
        read_table(tmp_path / "data.xlsx")
