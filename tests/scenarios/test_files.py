import gzip

import numpy as np
import pandas as pd
import pytest

from causalverify import InputError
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
        ("data.sav", PLAIN, "save it as .csv"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)
