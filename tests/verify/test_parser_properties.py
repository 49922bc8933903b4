"""What is written is read back, however it is spelt, and no text makes a parser crash."""

import json
import math
import operator

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from causalverify.references import Data, Design, DesignError
from causalverify.verify.read.reply import read_reply
from causalverify.verify.read.result import read_result

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
PROSE = st.text("ab .,:'\"é*\n", max_size=30)
LINE_ENDS = st.sampled_from(["\n", "\r\n"])
CASES = st.sampled_from([str, str.upper, str.title])
NAMES = st.text("xyzé_#/{}' ", max_size=6).map(lambda text: f"v{text}1")
FINITE = st.floats(allow_nan=False, allow_infinity=False)


def jumbles(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=25).map("".join)


JSON_PIECES = (*"{}[]:,\"'#\\\n", "//", "/*", "*/", "null", "NaN", "1e999", "0.5", "\u201c")


@st.composite
def typed(draw, table):
    """As JSON with any order and case of keys, comments and a trailing comma."""
    comments = st.sampled_from(["", " // it's {", ' # "x": 1 }', " /* , */"])
    pairs = [f"{json.dumps(draw(CASES)(key))}: {json.dumps(table[key])}" for key in draw(st.permutations(list(table)))]
    ends = [","] * (len(pairs) - 1) + [draw(st.sampled_from(["", ","]))]
    return "{\n" + "".join(f"  {pair}{end}{draw(comments)}\n" for pair, end in zip(pairs, ends, strict=True)) + "}"


@SEEDED
@given(st.data(), NAMES, st.lists(NAMES, max_size=3, unique=True), st.lists(st.integers(), min_size=1, max_size=3))
def test_a_reply_gives_back_its_design_and_its_code(data, outcome, covariates, numbers):
    design = {"method": "iv", "outcome": outcome, "covariates": covariates}
    code, mark = [f"x = {number}" for number in numbers], data.draw(st.sampled_from(["```", "````", "~~~"]))
    blocks = [(data.draw(st.sampled_from(["python", "Py", "{python}"])), line) for line in code]
    for other in (("json", data.draw(typed(design))), ("bash", "pip list")):
        blocks.insert(data.draw(st.integers(0, len(blocks))), other)
    text = "".join(f"{data.draw(PROSE)}\n\n{mark}{label}\n{body}\n{mark}\n" for label, body in blocks)
    found = read_reply(text.replace("\n", data.draw(LINE_ENDS)))
    assert found.declaration.design == Design(**design)
    assert (found.language, list(filter(None, found.script.split("\n"))), found.cut_off) == ("python", code, False)


@SEEDED
@given(jumbles(*JSON_PIECES, "```", "~~~", "python\n", "json\n", "r\n", '{"method": ', '"iv"', "> ", "  ", "%x"))
def test_any_reply_is_read_and_has_code_only_in_a_language(text):
    found = read_reply(text)
    assert found.language in ("python", "r") or not found.script


@SEEDED
@given(st.data(), FINITE, FINITE, st.sampled_from([float, str, lambda number: [number]]))
def test_a_result_gives_back_its_numbers_to_the_last_bit(data, estimate, se, boxed):
    keys = data.draw(st.sampled_from([("estimate", "se"), ("coef", "std_error"), ("estimate.educ", "se.educ")]))
    result = dict(zip(keys, map(boxed, (estimate, se)), strict=True))
    text = data.draw(st.sampled_from([json.dumps(result), json.dumps(json.dumps(result))]))
    file = text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    printed = data.draw(st.sampled_from([text, repr(result)]) | typed(result))
    output = f"{data.draw(PROSE)}\n{printed}\n{data.draw(PROSE)}".replace("\n", data.draw(LINE_ENDS))
    for found in (read_result(file, None, b""), read_result(None, None, output.encode())):
        assert (found.estimate, found.se, found.problem) == (estimate, se, None)


@SEEDED
@given(jumbles(*JSON_PIECES, '{"estimate": ', ', "se": ', '"se.x"').map(str.encode) | st.binary(max_size=20))
def test_any_output_gives_finite_numbers_or_a_problem(raw):
    for found in (read_result(raw, None, b""), read_result(None, None, raw)):
        assert found.problem or (math.isfinite(found.estimate) and math.isfinite(found.se))


FRAME = pd.DataFrame(np.random.default_rng(0).integers(-3, 4, (60, 3)), columns=["age", "größe", "log pay"])
COMPARISONS = {
    **dict.fromkeys(("==", "="), operator.eq),
    **dict.fromkeys(("!=", "<>", "~="), operator.ne),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
}
JOINS = dict.fromkeys(("and", "AND", "&", "&&"), operator.and_) | dict.fromkeys(("or", "OR", "|", "||"), operator.or_)


@st.composite
def filters(draw, depth=2):
    """A filter in a mix of dialects, and the rows that it keeps."""
    space = draw(st.sampled_from([" ", "  ", "\xa0", "\r\n"]))
    if depth and draw(st.booleans()):
        (left, first), (right, second) = draw(filters(depth - 1)), draw(filters(depth - 1))
        join, negation = draw(st.sampled_from(list(JOINS))), draw(st.sampled_from(["", "not ", "!", "~"]))
        kept = JOINS[join](first, second)
        return f"{negation}({space.join((f'({left})', join, f'({right})'))})", ~kept if negation else kept
    name, sign = draw(st.sampled_from(list(FRAME))), draw(st.sampled_from(list(COMPARISONS)))
    column, number = (
        draw(st.sampled_from(["{}", "`{}`", "df['{}']"])).format(draw(CASES)(name)),
        draw(st.integers(-3, 3)),
    )
    return space.join((column, sign, str(number))), COMPARISONS[sign](FRAME[name], number)


@SEEDED
@given(filters())
def test_a_filter_keeps_the_rows_that_it_means(drawn):
    text, kept = drawn
    assert list(Data(FRAME).keeps(text)) == list(kept)


@SEEDED
@given(jumbles(*"()[]<>=!&|~-,.'`\u201c ", "age", "größe", " in ", " and ", "1", "'2020-01-31'", "'x'", "log("))
def test_any_filter_gives_rows_or_a_message(text):
    try:
        assert Data(FRAME).keeps(text).shape == (len(FRAME),)
    except DesignError as error:
        assert 0 < len(str(error)) < 500
