"""Design text is written by a model. It never runs, and whatever cannot be read is a DesignError."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalverify.references import Data, DesignError, TooLargeError, expressions

DATA = Data(pd.DataFrame({"x": [1.0, 2.0, np.nan], "y": [0, 1, 1], "s": ["a", None, "b"]}))
READERS = [
    DATA.values,
    DATA.numbers,
    DATA.keeps,
    lambda text: DATA.terms([text]),
    lambda text: DATA.terms([text], as_groups=True),
]


def assert_refused(text):
    for read in READERS:
        with pytest.raises(DesignError) as caught:
            read(text)
        assert 0 < len(str(caught.value)) < 400


@pytest.mark.parametrize(
    "template",
    [
        "open({path}, 'w')",
        "I(open({path}, 'w'))",
        "C(x + open({path}, 'w'))",
        "__import__('pathlib').Path({path}).touch()",
        "x.to_csv({path})",
        "df.to_csv({path})",
        "@df.to_csv({path})",
        "np.save({path}, x)",
        "eval(\"open({path}, 'w')\")",
        "Q(open({path}, 'w'))",
        "(lambda: open({path}, 'w'))()",
        "[open({path}, 'w') for _ in x]",
        "f\"{{open({path}, 'w')}}\"",
        "x; open({path}, 'w')",
        "x\nopen({path}, 'w')",
        "file.create({path})",
    ],
)
def test_code_is_refused_and_never_runs(template, tmp_path):
    assert_refused(template.format(path=repr(str(tmp_path / "ran"))))
    assert not list(tmp_path.iterdir())


# fmt: off
OTHER_PYTHON = [
    "x.__class__", "x.values", "df.__dict__", "x[0]", "df[0]", "log(*x)", "log(x, **y)", "(z := 1)", "x if y else 1",
    "y ~ x", "x y", "x +", "'", "`", "``", " ", "x\0", "\ud800", "1j", "b'x'", "...", "None", "1e999",
    "x is y", "log()",
    "x in []", "x in y in y", "s - s", "s * 1000000000", "x << 9", "i(x, y, s)", "poly(x, 1000000)", "x.astype(eval)",
]
# fmt: on


@pytest.mark.parametrize("text", OTHER_PYTHON, ids=ascii)
def test_other_python_is_refused(text):
    assert_refused(text)


HUGE = {
    "long": "x" * 10_000_000,
    "long sum": "x + " * 100_000 + "x",
    "sum": "x+" * 1900 + "x",
    "brackets": "(" * 1900 + "x" + ")" * 1900,
    "open brackets": "1[" * 1900,
    "signs": "-" * 3900 + "x",
    "negations": "!" * 3900 + "x",
    "calls": "log(" * 150 + "x" + ")" * 150,
    "powers": "x^" * 1900 + "x",
    "attributes": "x" + ".abs()" * 600,
    "digits": "9" * 3900,
}


@pytest.mark.parametrize("name", HUGE)
def test_deep_or_huge_text_is_refused(name):
    assert_refused(HUGE[name])


@pytest.mark.parametrize("texts", [["*".join("xy" * 20)], ["x"] * 100_000, ["(x+y):" * 30 + "x"], ["x:" * 100 + "x"]])
def test_too_many_terms_are_refused(texts):
    with pytest.raises(TooLargeError):
        DATA.terms(texts)


@pytest.mark.parametrize("template", ["between({}, 0, 1)", "(0 <= {} <= 1)", "({} in [0, 1, 2])", "isin({}, [0, 1])"])
def test_nesting_reads_a_column_once(template, monkeypatch):
    reads, read, text = [], expressions.Columns.__getitem__, "y"
    monkeypatch.setattr(expressions.Columns, "__getitem__", lambda own, name: reads.append(name) or read(own, name))
    for _ in range(8):
        text = template.format(text)
    assert DATA.keeps(text).all()
    assert len(reads) == 1


def test_a_tower_of_powers_overflows_to_missing():
    assert np.isnan(DATA.numbers("9 ** 9 ** 9 ** 9")).all()


LEAVES = st.sampled_from(["x", "y", "s", "1", "0", "2", "-1.5", "'a'", "[1, 2]", "[]", "df", "i.y", ".", "ref = 1"])
FUNCTIONS = ["", "log", "C", "i", "I", "c", "poly", "isin", "between", "is.na", "ifelse", "scale", "range", "astype"]
OPERATORS = ["+", "-", "*", ":", "/", "^", "==", "<", "&", "|", " in ", ",", "%", "~"]
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), st.lists(inner, max_size=3).map(", ".join))
        | st.builds("{}{}".format, st.sampled_from("~!-"), inner)
    ),
    max_leaves=6,
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(EXPRESSIONS | st.text(max_size=12))
def test_any_text_gives_a_value_for_each_row_or_a_design_error(text):
    with contextlib.suppress(DesignError):
        assert DATA.values(text).shape == (3,)
    with contextlib.suppress(DesignError):
        assert DATA.keeps(text).dtype == bool
    for as_groups in (False, True):
        with contextlib.suppress(DesignError):
            assert all(term.present().shape == (3,) for term in DATA.terms([text], as_groups=as_groups))
