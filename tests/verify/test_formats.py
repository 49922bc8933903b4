"""Tables and figures as their real readers see them: a Markdown parser, pandas, pdflatex and an XML parser."""

import csv
import html
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_runs import WRONG, verdict, write_run
from markdown_it import MarkdownIt
from parts import lacking
from support import invoke

from causalverify.verify.report.formats import FORMATS
from causalverify.verify.report.formats.cells import text_of
from causalverify.verify.report.tables import Table
from causalverify.verify.report.terminal import escaped
from causalverify.verify.tabulate.rates import Difference, Rate

HOSTILE = [
    "=HYPERLINK(A1)",
    " @SUM(1);+1",
    "a|b\nc <img src=x onerror=alert(1)> [link](x) *x* _y_ `z` www.example.org",
    r"\input{secret}$x^2$ & 100% #1 ~ ^^5cinput",
    "[1cm]*",
    "\x1b[31m模型 é \u202e",
]
FIGURE_NAMES = ("profile", "cascade", "paired", "tolerance", "calibration")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TEXT = st.lists(
    st.sampled_from([*"aZ1 _*`|\\[]()<>&;#!~$@:=+-\"',.\n\t\r\x00é\u2028", "www", "&amp;", "http://x"])
).map("".join)


def table_of(*names):
    return Table("t", "Title", "Note.", {"model": str, "n": int}, [(name, 1) for name in names])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Every table has rows, and every name is hostile."""
    pair, verdicts = {"family": HOSTILE[3], "cohort": HOSTILE[0]}, []
    for model in HOSTILE:
        verdicts += [
            verdict(f"{model}/p", ["error"], pair=pair, confidence=0.5),
            verdict(f"{model}/p.repair", pair=pair),
        ]
        verdicts += [verdict(f"{model}/p.reference", [WRONG], pair=pair, diagnosis=[HOSTILE[3]])]
    run = write_run(tmp_path_factory.mktemp("run"), verdicts, {"p": {"traps": HOSTILE, "difficulty": HOSTILE[2]}})
    done = invoke("report", run)
    assert done.exit_code == 0 and "\x1b" not in done.output and "\u202e" not in done.output
    return run


@settings(derandomize=True, deadline=None)
@given(TEXT | st.sampled_from(HOSTILE))
def test_text_stays_text_in_markdown(name):
    (cell, _) = re.findall("<td[^>]*>(.*?)</td>", MARKDOWN.render(FORMATS["md"](table_of(name))), re.DOTALL)
    assert "<" not in cell and html.unescape(cell) == escaped(name).strip()


@settings(derandomize=True, deadline=None)
@given(TEXT | st.sampled_from(HOSTILE))
def test_text_stays_text_in_a_spreadsheet(name):
    text = FORMATS["csv"](table_of(name))
    _, (cell, number) = csv.reader(io.StringIO(text))
    assert (cell.replace("'", ""), number) == (escaped(name).replace("'", ""), "1")
    assert not [part for part in cell.split(";") if part.lstrip(' "').startswith(tuple("=+-@"))]


def test_csv_has_one_number_in_each_cell():
    columns = {"model": str, "own, seeds": Rate, "gain": Difference, "p": float}
    rows = [
        ("m", Rate(1, 3, 0.06, 0.79), Difference(10, -0.5, -1.0, 0.0), 0.25),
        ("n", Rate(0, 0), Difference(0), None),
    ]
    frame = pd.read_csv(io.StringIO(FORMATS["csv"](Table("t", "", "", columns, rows))), index_col="model")
    assert frame.loc["m"].to_dict() == {
        "own_seeds": 0.333333,
        "own_seeds_low": 0.06,
        "own_seeds_high": 0.79,
        "own_seeds_count": 1,
        "own_seeds_total": 3,
        "gain": -0.5,
        "gain_low": -1,
        "gain_high": 0,
        "gain_total": 10,
        "p": 0.25,
    }
    assert frame.loc["n"].dropna().to_dict() == {"own_seeds_count": 0, "own_seeds_total": 0, "gain_total": 0}


def test_a_small_p_is_not_shown_as_zero():
    table = Table("t", "", "", {"p": float}, [(2.5e-9,)])
    assert all("2.5e-09" in FORMATS[form](table) for form in ("csv", "md"))


def test_nearly_all_is_not_shown_as_all():
    assert text_of(Rate(9999, 10000, 0.9994, 0.99998)) == "99.9% (9999/10000) [99.9, 99.9]"
    assert text_of(Rate(20, 20, 0.839, 1.0)) == "100.0% (20/20) [83.9, 100.0]"
    assert text_of(Difference(4, -1e-17, -0.5, 0.5)) == "+0.0 (n=4) [-50.0, +50.0]"


def test_every_table_is_whole_in_markdown_and_csv(report):
    for file in sorted(report.glob("tables/*.csv")):
        header, *rows = csv.reader(io.StringIO(file.read_text()))
        assert rows and {len(row) for row in rows} == {len(set(header))}, file.name
        page = MARKDOWN.render(file.with_suffix(".md").read_text())
        assert page.count("<tr>") == len(rows) + 1 and not re.search("<(img|a|em|code)\\b", page), file.name


def test_latex_sets_every_table_and_obeys_no_name(report, tmp_path):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        lacking("latex", "pdflatex or pdftotext is not on PATH")
    empty = write_run(tmp_path / "empty", [verdict("m/t", "not_applicable")])
    tables = [file.read_text(encoding="ascii") for file in sorted(report.glob("tables/*.tex"))]
    body = "\\clearpage\n".join([*tables, invoke("report", empty, "--table", "repair", "--format", "tex").stdout])
    start = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "all.tex").write_text(f"{start}\\begin{{document}}\n{body}\\end{{document}}")
    (tmp_path / "secret.tex").write_text("OBEYED")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "all.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-1500:]
    text = subprocess.run(["pdftotext", "all.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "OBEYED" not in text and f"Table {len(tables) + 1}:" in text
    assert [part for part in (r"\input{secret}$x", "100% #1", "[1cm]*", "[U+6A21]") if part not in text] == []


@pytest.mark.slow
def test_figures_show_names_as_text_and_are_the_same_each_time(report, tmp_path):
    invoke("report", report, "--out", tmp_path)
    files = {file.name: file.read_bytes() for file in report.glob("figures/*")}
    assert sorted(files) == sorted(f"{name}.{ending}" for name in FIGURE_NAMES for ending in ("pdf", "svg"))
    assert files == {file.name: file.read_bytes() for file in tmp_path.glob("figures/*")}
    for name in FIGURE_NAMES:
        assert HOSTILE[3] in "".join(ElementTree.fromstring(files[f"{name}.svg"]).itertext())
