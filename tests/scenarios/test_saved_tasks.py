"""A task's file, folder and data, as people type and save them."""

import tomllib
import unicodedata

import pytest
from support import write_files

from causalverify import InputError
from causalverify.scenarios.catalogue import find_tasks, locate_task, tasks_under
from causalverify.scenarios.task import load_task
from causalverify.scenarios.task_files import task_digest
from causalverify.scenarios.toml import read_toml

TASK = """\
question = "Qué?"
data = "raw/Données.csv"

[columns]
Y = "pay"

[design]
method = "regression"
estimand = "ate"
outcome = "Y"
treatment = "d"
covariates = ["x"]
sample = "town != 'Köln' and day >= '2020-01-02'"

[conventions]
vcov = "HC1"
rule = "strict"
"""
ROWS = [f"{i % 2},{i % 7 + 1},{i * i % 23 + 1},{'Bern' if i % 5 else 'Köln'},2020-01-{i + 1:02}" for i in range(30)]
DATA = "\n".join(["d,x,Y,town,day", *ROWS, ""])


def load(folder, task=TASK, data=DATA):
    return load_task(write_files(folder, {"task.toml": task, "raw/Données.csv": data})).problem


def with_row(row):
    return f"{DATA}{row}\n"


def split(text):
    return unicodedata.normalize("NFD", text)


TYPED = {
    "CRLF and a mark": TASK.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": TASK.encode("utf-16"),
    "Windows-1252": TASK.encode("cp1252"),
    "keys in capitals": TASK.replace("[design]", "[Design]").replace("outcome", "OUTCOME").replace("data =", "Data ="),
    "choices in capitals": TASK.replace('"ate"', '"ATE "').replace("strict", "Strict").replace("regr", "Regr"),
    "a convention in lower case": TASK.replace("HC1", "hc1"),
    "columns in another case": TASK.replace('["x"]', '["X"]').replace('outcome = "Y"', 'outcome = "y"'),
    "a comment and a trailing comma": TASK.replace('["x"]', '[\n  "x",  # age\n]'),
    "a path of Windows": TASK.replace('"raw/Données.csv"', "'RAW\\données.CSV'"),
    "split accents": split(TASK),
    "a filter from a word processor": TASK.replace("!= 'Köln'", "!=\xa0\u2018Köln\u2019"),
}


@pytest.mark.parametrize("form", TYPED)
def test_a_task_is_the_same_however_it_was_typed(tmp_path, form):
    clean, typed = load(tmp_path / "clean"), load(tmp_path / "typed", TYPED[form])
    assert (typed.reference.estimate, typed.reference.se) == (clean.reference.estimate, clean.reference.se)
    assert (typed.reference.nobs, typed.table.csv) == (24, DATA.encode())


def test_shipped_tasks_keep_the_case_of_their_names_and_prose():
    for folder in find_tasks().values():
        raw = (folder / "task.toml").read_bytes()
        assert read_toml(raw) == tomllib.loads(raw.decode()), folder.name


def test_a_script_gets_columns_under_the_names_that_its_model_was_shown(tmp_path):
    assert load(tmp_path, data=DATA.replace("Y", "y")).table.csv == DATA.encode()


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (f"```toml\n{TASK}```", "Remove the lines of the code fence"),
        (TASK.replace("data = ", "data =\xa0"), "line 2.*no-break"),
        (TASK.replace("raw/", "raw\\"), r"with / in place of \\"),
        (TASK.replace("raw/D", "raw\\t"), r"with / in place of \\"),
        (TASK + "// note", "A comment starts with #"),
        (TASK + "fuzzy = True", "true and false in lower case"),
        (TASK + "bandwidth = 0,5", "decimal point"),
        (TASK + 'VCOV = "HC3"', "vcov is given twice"),
        (TASK + "[missing]\nz = 9", "missing: there is no column 'z'"),
        ("a = " + "[" * 60 + "]" * 60, "nested more than 50 deep"),
        ("a = " + "[" * 100_000, "nested more than 50 deep"),
        ("a." * 100_000 + "a = 1", "nested more than 50 deep"),
        ("#" * (4 * 2**20 + 1), "larger than the 4 MB"),
    ],
    ids=lambda text: ascii(text[-20:]),
)
def test_a_slip_in_a_task_is_named_with_its_remedy(tmp_path, task, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, task)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (with_row("1,1,-999,Bern,2020-02-01"), "missing.Y: row 31 of the data has -999 in 'Y'"),
        (with_row("1,9999,1,Bern,2020-02-01"), "missing.x: row 31 of the data has 9999"),
        (with_row("1,1,-,Bern,2020-02-01"), 'missing.Y: row 31 of the data has "-"'),
        (with_row("1,1,1,None,2020-02-01"), 'has "None" in .*rename it'),
        (with_row("1,1,5%,Bern,2020-02-01"), "'5%'; a percentage"),
        (with_row("1,1,(5),Bern,2020-02-01"), "minus sign"),
        (with_row('1,1,"1,234",Bern,2020-02-01'), "thousands or decimals"),
        (with_row("1,1,1.234,Bern,2020-02-01").replace(",", ";"), "'1.234', whose point may mark thousands"),
        (DATA.replace("2020-01-", "1/1/20"), "compares the dates .* as text"),
        (DATA.replace("2020-01-", "438"), "save the column's dates as 2024-01-31"),
    ],
    ids=lambda text: ascii(text[-28:]),
)
def test_a_cell_that_may_mean_two_things_is_not_guessed(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, data=data)


@pytest.mark.parametrize(("cell", "marks"), [("-999", "-999"), ("-999.0", "[-999]"), ("-", '["-"]'), ("no", '"no"')])
def test_a_mark_that_the_task_lists_is_a_gap_for_scripts_too(tmp_path, cell, marks):
    found = load(tmp_path, f"{TASK}[missing]\nY = {marks}", with_row(f"1,1,{cell},Bern,2020-02-01"))
    assert (found.reference.nobs, found.table.csv) == (24, with_row("1,1,NA,Bern,2020-02-01").encode())


def test_a_code_is_a_value_if_the_task_says_so_and_no_matter_outside_the_sample(tmp_path):
    assert load(tmp_path, f"{TASK}[missing]\nY = []", with_row("1,1,-999,Bern,2020-02-01")).reference.nobs == 25
    assert load(tmp_path, data=with_row("1,1,-999,Köln,2020-02-01")).reference.nobs == 24


def test_what_is_sealed_is_not_asked_since_it_cannot_be_edited(tmp_path):
    write_files(tmp_path, {"seal.json": "{}"})
    assert load(tmp_path, data=with_row("1,1,-999,Bern,2020-02-01")).reference.nobs == 25


def test_a_folder_is_found_among_strays_in_any_case_and_form_of_accents(tmp_path):
    folder = write_files(tmp_path / split("Mon café"), {"Task.TOML": TASK, split("raw/Données.csv"): DATA})
    write_files(tmp_path, {"__MACOSX/task.toml": "", ".DS_Store": ""})
    assert list(tasks_under(tmp_path).values()) == [folder]
    assert locate_task("mon café", tmp_path) == locate_task(str(tmp_path / "Mon café")) == folder
    assert load_task(folder).problem.reference.nobs == 24
    before = task_digest(folder)
    write_files(folder, {split("raw/Données.csv"): DATA + ROWS[1]})
    assert task_digest(folder) != before


def test_a_misnamed_task_does_not_give_way_to_a_shipped_one(tmp_path):
    with pytest.raises(InputError, match=r"rename it to task\.toml"):
        find_tasks(write_files(tmp_path, {"college-proximity/task.toml.txt": TASK, "other/task.toml": TASK}))


def test_two_files_that_may_be_meant_are_refused(tmp_path):
    write_files(tmp_path, {"task.toml": TASK, "raw/données.csv": DATA, "raw/DONNÉES.csv": DATA})
    if len(list((tmp_path / "raw").iterdir())) < 2:
        pytest.skip("this file system ignores letter case")
    with pytest.raises(InputError, match="holds both"):
        load_task(tmp_path)
