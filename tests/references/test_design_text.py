"""The ways in which people spell a filter, a variable and a list of terms."""

import numpy as np
import pandas as pd
import pytest

from causalverify.references import Data, Design, DesignError
from causalverify.references.syntax import quote

NAN = np.nan
FRAME = pd.DataFrame(
    {
        "inlf": [1, 1, 0, 1, 0, 1],
        "post": [0, 1, 0, 1, 1, 0],
        "wage": [2.0, NAN, 0.0, 8.0, 4.0, 1.0],
        "age": np.array([20, 30, 40, 50, 60, 70], dtype="int8"),
        "year": [1990, 1991, 1992, 1990, 1991, 1992],
        "state": ["a", "a", "b", "b", "N & Y", None],
        "t": [0, 1, 2, 3, 4, 5],
        **{f"reg{number}": np.eye(6)[number] for number in range(1, 5)},
    }
)
DATA = Data(FRAME)
INLF, POST, WAGE, AGE, YEAR = (FRAME[name].to_numpy(float) for name in ("inlf", "post", "wage", "age", "year"))
LOG_WAGE = np.log(np.where(WAGE > 0, WAGE, NAN))


def each(table):
    return [pytest.param(text, expected, id=text) for expected, texts in table for text in texts]


# fmt: off
FILTERS = [
    ("110101", ["inlf == 1", "inlf==1", "inlf = 1", "inlf", "INLF == 1", "inlf == True", "inlf == TRUE", "inlf == T",
                "df['inlf'] == 1", "df.inlf == 1", "df$inlf == 1", "df[df['inlf'] == 1]", "df.loc[df.inlf == 1]",
                "if inlf == 1", "keep if inlf==1", "WHERE inlf <> 0", "inlf ~= 0", "inlf \N{NOT EQUAL TO} 0",
                "`inlf` == 1", "inlf == '1'", " inlf\n== 1 ", "1.inlf"]),
    ("001010", ["~inlf", "!inlf", "not inlf", "~(inlf == 1)", "!inlf == 1", "inlf == F"]),
    ("100101", ["inlf == 1 & !is.na(wage)", "(inlf == 1) & wage.notna()", "inlf == 1 and wage is not null",
                "inlf==1 && !missing(wage)", "inlf == 1 & wage < .", "inlf == 1 & wage != .", "inlf & ~wage.isna()",
                "inlf = 1 AND wage IS NOT NULL", "inlf == 1 & complete.cases(wage, age)", "inlf & !mi(age, wage)",
                "(df['inlf'] == 1) & pd.notnull(df['wage'])", "inlf == 1 and non-missing wage", "inlf & wage > 0"]),
    ("100111", ["wage > 0", "is.finite(log(wage))", "np.isfinite(np.log(wage))", "wage != 0", "wage > .5"]),
    ("010000", ["is.na(wage)", "wage == .", "wage is missing", "np.isnan(wage)"]),
    ("111100", ["state in ['a','b']", 'state %in% c("a", "b")', "state.isin(['a', 'b'])", "state IN ('a', 'b')",
                'inlist(state, "a", "b")', "state == 'a' | state == 'b'", "state in {'a', 'b'}", "age \u2264 50"]),
    ("000011", ["state not in ['a', 'b']", "!(state %in% c('a', 'b'))", "~state.isin(('a', 'b'))",
                "!state %in% c('a', 'b')"]),
    ("000010", ["state == 'N & Y'"]),
    ("110110", ["year %in% 1990:1991", "year in range(1990, 1992)", "year %in% c(1980:1990, 1991)", "year < 1992"]),
    ("011100", ["30 <= age <= 50", "age.between(30, 50)", "inrange(age, 30, 50)", "dplyr::between(age, 30, 50)",
                "age BETWEEN 30 AND 50", "abs(age - 40) <= 10", "age >= 30 & age <= 50"]),
    ("110111", ["inlf == 1 | wage > 1"]),
    ("111111", ["all", "All rows", "full sample", "the entire dataset", "True"]),
]
NUMBERS = [
    (LOG_WAGE, ["np.log(wage)", "log(wage)", "ln(wage)", "LOG(Wage)", "np.log(df['wage'])", "I(log(wage))"]),
    (np.log1p(WAGE), ["log(wage + 1)", "log(1 + wage)", "np.log1p(wage)"]),
    (AGE**2, ["I(age**2)", "I(age^2)", "age^2", "age\N{SUPERSCRIPT TWO}", "np.square(age)", "np.power(age, 2)",
              "c.age#c.age", "age * age", "i(age**2)"]),
    (INLF * POST, ["inlf:post", "inlf*post", "inlf \N{MULTIPLICATION SIGN} post", "inlf x post", "inlf#post",
                   "1.inlf#1.post", "C(inlf):C(post)", "i.inlf#i.post", "C(inlf)[T.1]:post", "inlf & post",
                   "inlf[T.True]:post[T.True]", "i(post, inlf, ref = 0)"]),
    (AGE >= 40, ["age >= 40", "I(age >= 40)", "1(age >= 40)", "1[age >= 40]", "1{age >= 40}", "int(age >= 40)",
                 "(df['age'] >= 40).astype(int)", "(age >= 40).astype('int64')", "as.numeric(age >= 40)",
                 "ifelse(age >= 40, 1, 0)", "np.where(age >= 40, 1, 0)"]),
    (AGE - 40, ["age - 40", "age \N{MINUS SIGN} 40", "-(40 - age)"]),
    (np.maximum(AGE - 40, 0), ["pmax(age - 40, 0)", "np.maximum(age - 40, 0)", "(age - 40) * (age > 40)"]),
    (AGE - AGE.mean(), ["age - age.mean()", "I(age - mean(age))", "df['age'] - np.mean(df['age'])"]),
    (AGE / AGE.std(ddof=1), ["age / age.std()", "age / sd(age)", "age / sqrt(var(age))"]),
    (AGE.max() - AGE, ["max(age) - age", "age.max() - max(age, 0)"]),
    (AGE // 25, ["age // 25", "floor(age / 25)"]),
    (AGE, ["~age", "~ age", "Q('age')"]),
    (1 - INLF, ["~inlf", "1 - inlf", "!inlf"]),
]
YEARS = pd.get_dummies(YEAR).to_numpy(float).T
REGIONS = list(np.eye(6)[1:5])
SPANS = [
    (list(YEARS), ["C(year)", "factor(year)", "as.factor(year)", "i.year", "ib1991.year", "i(year)", "C(year) - 1",
                   "i(year, ref = 1990)", "C(year, Treatment(reference=1991))", "C(year, Sum)", "0 + C(year)",
                   "df['year'].astype('category')", "relevel(factor(year), ref = '1991')"]),
    ([INLF, AGE], ["inlf + age", "~ inlf + age", "1 + inlf + age", "inlf + age - 1", "inlf + age + 0", "inlf, age",
                   "-1 + inlf + age", "[inlf, age]", "c(inlf, age)", "scale(age) + inlf"]),
    ([INLF + AGE], ["I(inlf + age)"]),
    ([INLF * AGE], ["inlf:age", "I(inlf * age)", "c.inlf#c.age"]),
    ([INLF, AGE, INLF * AGE], ["inlf*age", "i.inlf##c.age", "C(inlf)*age", "(inlf + age)**2", "inlf*age - 1"]),
    ([AGE, AGE**2], ["age + I(age**2)", "age + age^2/100", "c.age##c.age", "poly(age, 2)", "poly(age, 2, raw = TRUE)"]),
    ([POST, INLF * AGE, POST * INLF * AGE], ["post*inlf:age", "post*(inlf:age)", "inlf:age*post"]),
    ([POST * AGE, INLF * AGE, POST * INLF * AGE], ["(post*inlf):age"]),
    ([POST * (AGE - 45)], ["post:(age - 45)"]),
    (list(YEARS * AGE), ["C(year):age", "i.year#c.age", "i(year, age)"]),
    (list(YEARS[1:] * AGE), ["i(year, age, ref = 1990)"]),
    (REGIONS, ["reg1-reg4", "reg1 - reg4"]),
    ([AGE, *REGIONS[:3]], ["age + reg1-reg3", "reg1-reg3 + age"]),
    ([REGIONS[0] - REGIONS[1]], ["reg1 - reg2"]),
]
CELLS = list(pd.get_dummies(INLF * 2 + POST).to_numpy(float).T)
EFFECTS = [
    (list(YEARS), ["year", "~year", "C(year)", "i.year"]),
    ([*YEARS, INLF], ["year + inlf", "~ year + inlf", "C(year) + inlf", "year, inlf"]),
    (CELLS, ["inlf^post", "inlf:post", "inlf#post", "inlf*post", "inlf x post", "interaction(inlf, post)"]),
    ([INLF, AGE, INLF * AGE], ["inlf[age]", "i.inlf##c.age", "inlf + C(inlf):age"]),
]
# fmt: on


def span(columns):
    """The projection on the columns and a constant."""
    matrix = np.column_stack([np.ones(len(FRAME)), *columns])
    return matrix @ np.linalg.pinv(matrix, rtol=1e-11)


def columns_of(terms):
    for term in terms:
        groups = np.zeros(len(FRAME)) if term.groups is None else term.groups
        yield from ((groups == level) * (1 if term.values is None else term.values) for level in np.unique(groups))


@pytest.mark.parametrize(("text", "kept"), each(FILTERS))
def test_filters(text, kept):
    assert "".join(map(str, DATA.keeps(text).astype(int))) == kept


@pytest.mark.parametrize(("text", "expected"), each(NUMBERS))
def test_variables(text, expected):
    np.testing.assert_allclose(DATA.numbers(text), expected)


@pytest.mark.parametrize(("text", "expected"), each(SPANS))
def test_covariates(text, expected):
    np.testing.assert_allclose(span(columns_of(DATA.terms([text]))), span(expected), atol=1e-7)


@pytest.mark.parametrize(("text", "expected"), each(EFFECTS))
def test_fixed_effects(text, expected):
    np.testing.assert_allclose(span(columns_of(DATA.terms([text], as_groups=True))), span(expected), atol=1e-7)


@pytest.mark.parametrize("text", ["age > 30", "all rows", "~inlf", "if inlf == 1", "inlf == T", "inlf | wage < ."])
def test_a_filter_can_be_narrowed(text):
    narrowed = Design(method="ols", sample=text).within("post == 1").sample
    np.testing.assert_array_equal(DATA.keeps(narrowed), DATA.keeps(text) & (POST == 1))


# fmt: off
ODD_NAMES = ["log wage", "log(wage)", "a-b", "a:b", "x.1", "2nd", "class", "lambda", "I", "C", "c", "i", "d", "df",
             "OR", "In", "log", "mother's educ", "% black", "a[1]", "größe", "年龄", " padded ", "T", "all",
             "_column_1", "_text_0_", "income ($)", "missing"]
# fmt: on


@pytest.mark.parametrize("name", ODD_NAMES)
def test_odd_column_names(name):
    data = Data(pd.DataFrame({"a": INLF, "b": POST, "x": YEAR, name: AGE}))
    for spelling in (name, quote(name), f"Q({name!r})", f"df[{name!r}]"):
        np.testing.assert_array_equal(data.numbers(spelling), AGE)
        np.testing.assert_array_equal(data.keeps(f"{spelling} > 45 or a in [0]"), (AGE > 45) | (INLF == 0))
        assert data.columns_in(f"I(2 * {spelling}) + i.a + c.b + log(d$x)") == {name, "a", "b", "x"}


def test_case_counts_only_between_columns_that_differ_in_nothing_else():
    data = Data(pd.DataFrame({"Age": AGE, "age": YEAR}))
    np.testing.assert_array_equal(data.numbers("Age - age"), AGE - YEAR)
    with pytest.raises(DesignError, match="no column 'AGE'"):
        data.numbers("AGE")


def test_columns_need_not_be_labelled_with_text():
    data = Data(pd.DataFrame({2010: AGE}))
    np.testing.assert_array_equal(data.numbers("`2010` + 2010"), AGE + 2010)


@pytest.mark.parametrize("dtype", [object, "category", "boolean", "Int8", "Float32"])
def test_numbers_are_read_however_they_are_stored(dtype):
    data = Data(pd.DataFrame({"x": pd.Series([True, None, False], dtype=object).astype(dtype)}))
    np.testing.assert_array_equal(data.numbers("x"), [1, NAN, 0])
    assert data.terms(["x"])[0].groups is None


def test_dates_compare_with_text_and_form_groups():
    data = Data(pd.DataFrame({"day": pd.to_datetime(["2020-01-01", None, "2020-03-01", "2020-03-01"])}))
    assert data.keeps("day >= '2020-03-01'").tolist() == [False, False, True, True]
    assert data.terms(["day"])[0].groups.tolist() == [0, -1, 1, 1]


@pytest.mark.parametrize("text", ["inlf == 1 (post)", "inlf>=1[post]", "year %in% c(1990, NA)"])
def test_no_part_of_a_filter_is_silently_dropped(text):
    with pytest.raises(DesignError):
        DATA.keeps(text)


def test_text_is_a_factor_unless_it_is_mostly_numbers():
    assert DATA.terms(["state"])[0].groups.tolist() == [0, 0, 1, 1, 2, -1]
    with pytest.raises(DesignError, match="row 3 of the data has 'n/a'"):
        Data(pd.DataFrame({"x": [1.5, "2", "n/a", 4]})).terms(["x"])


@pytest.mark.parametrize(
    "text", ["C(year)", "C(year):post", "log(factor(year))", "state", "state > 1", "age, year", "all"]
)
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(DesignError):
        DATA.numbers(text)
