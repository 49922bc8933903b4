import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import write_files

from causalverify import InputError
from causalverify.references import Design
from causalverify.verify.read.declaration import declaration_in
from causalverify.verify.read.discovery import discover
from causalverify.verify.read.notebook import read_notebook
from causalverify.verify.read.python import parsed
from causalverify.verify.read.reply import read_reply
from causalverify.verify.read.result import read_result
from causalverify.verify.read.workflow import read_workflow

CODE = "import math\nif True:\n    ran.append(1)\n"
DESIGN = '{"method": "iv", "outcome": "y"}'


def ran(script):
    names = {"ran": []}
    exec(script, names)  # noqa: S102
    return names["ran"]


def indent(text, depth):
    return "".join(" " * depth + line for line in text.splitlines(keepends=True))


FENCED = {
    **{
        label: f"```{label}\n{CODE}```" for label in ("python", "py", "Python", "python3", "{python}", "python title=a")
    },
    "tildes": f"~~~python\n{CODE}~~~",
    "four backticks": f"````python\n{CODE}````",
    "never closed": f"```python\n{CODE}",
    "closed on the last line": f"```python\n{CODE.rstrip()}```",
    "opened after prose": f"Here it is: ```python\n{CODE}```",
    "in a list": "1. Run this:\n\n" + indent(f"```python\n{CODE}```\n", 3),
    "deeply indented": "Run:\n\n" + indent(f"```python\n{CODE}```\n", 8),
    "fence indented, code not": f"1. Run:\n   ```python\n{CODE}   ```",
    "in a quotation": "".join(f"> {line}\n" for line in f"```python\n{CODE}```".split("\n")),
    "in HTML": f"<details>\n```python\n{CODE}```\n</details>",
    "among shell and output": f"```sh\npip list\n```\n```python\n{CODE}```\n```\nran.append(9)\n```\n```text\nx\n```",
    "after a fence left open": f"```json\n{DESIGN}\n```python\n{CODE}```",
    "after thinking": f"<think>\n```python\nran.append(9)\n```\n</think>\n```python\n{CODE}```",
    "unlabelled": f"```\n{CODE}```\nIt prints\n```\ncoef  0.13\n```",
    "no fence at all": CODE,
    "wrapped whole": f"```markdown\nText\n```python\n{CODE}```\n```",
    "with a magic": f"```python\n!pip install x\n%matplotlib inline\n{CODE}```",
}


@pytest.mark.parametrize("shape", FENCED)
def test_code_is_found_however_it_is_fenced(shape):
    found = read_reply(FENCED[shape])
    assert (found.language, ran(found.script)) == ("python", [1])


def test_fences_are_joined_in_order_and_only_an_open_one_is_cut_off():
    whole = read_reply("```python\nran.append(1)\n```\ntext\n```py\nran.append(2)\n```")
    assert (ran(whole.script), whole.cut_off) == ([1, 2], False)
    assert read_reply("```python\nran.append(1)\n").cut_off


@pytest.mark.parametrize("label", ["r", "R", "{r}", "{r setup, echo=FALSE}", ""])
def test_r_is_told_from_python(label):
    assert read_reply(f"```{label}\nfit <- lm(y ~ d)\n```").language == "r"


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{DESIGN}\n```",
        f"```python\nx = 1\n```\n```JSON\n{DESIGN}\n```",
        f"```\n{DESIGN}\n```",
        f"My design is {DESIGN}, as follows.",
        f'```json\n{{"design": {DESIGN}}}\n```',
        '```json\n{"method": "iv", "design": {"outcome": "y"}}\n```',
        f'```json\n{DESIGN}\n```\n```json\n{{"method": "ols", "estimate": 1, "se": 2}}\n```',
        f'```json\n{{"method": "ols", "outcome": "y"}}\n```\nOr better:\n```json\n{DESIGN}\n```',
        '```json\n{\n  "method": "iv", // it\'s needed\n  "outcome": "y",\n}\n```',
        "```json\n{'Method': 'iv', 'Outcome': 'y', 'weights': None}\n```",
        "```json\n{\u201cmethod\u201d: \u201civ\u201d, \u201coutcome\u201d: \u201cy\u201d}\n```",
    ],
)
def test_the_design_is_the_block_that_names_a_method(text):
    assert read_reply(text).declaration.design == Design(method="iv", outcome="y")


@pytest.mark.parametrize(
    "text", [f"```python\nplan = {DESIGN}\n```", '```json\n{"outcome": "y"}\n```', "I would use IV."]
)
def test_nothing_else_is_a_declaration(text):
    assert read_reply(text).declaration is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"covariates": None, "weights": "none", "cluster": "", "instruments": [], "sample": "all rows"}, {}),
        ({"cluster": "HC1", "weights": "N/A", "fixed_effects": ["None"], "notes": "anything"}, {}),
        ({"controls": "a, log(b, 2)"}, {"covariates": ("a", "log(b, 2)")}),
        ({"Fixed Effects": "unit", "outcome": ["y"]}, {"fixed_effects": ("unit",), "outcome": "y"}),
        ({"sample": "(a == 1) & (b == 1)"}, {"sample": "(a == 1) & (b == 1)"}),
        ({"sample": ["a == 1", "b == 1"]}, {"sample": "(a == 1) and (b == 1)"}),
        ({"cutoff": "0.5", "treated_side": "Left"}, {"cutoff": 0.5, "treated_side": "below"}),
        ({"cutoff": 0}, {"cutoff": 0}),
        ({"estimand": "Average treatment effect on the treated"}, {"estimand": "att"}),
        ({"estimand": "local average treatment effect"}, {"estimand": "late"}),
    ],
)
def test_spelling_is_forgiven(written, meant):
    declaration = declaration_in([{"method": "iv", **written}])
    assert (declaration.design, declaration.unreadable) == (Design(method="iv", **meant), {})


def test_a_value_of_the_wrong_kind_is_kept_as_a_fault():
    written = {"method": "iv", "cutoff": "half", "outcome": ["a", "b"], "covariates": [{"a": 1}], "estimand": "ATC"}
    assert set(declaration_in([written]).unreadable) == {"cutoff", "outcome", "covariates", "estimand"}


@pytest.mark.parametrize(
    "printed",
    [
        '{"estimate": 0.18, "se": 0.05}',
        'Result: {"coef": "0.18", "Std. Error": [0.05]} and so on',
        '{"estimate": 9, "se": 9}\n{\n "estimate": 0.18,\n "std_error": 0.05\n}\n{"rows": 10}',
        '{"estimate": {"0": 0.18}, "se": {"0": 0.05}}',
        '{"main": {"estimate": 0.18, "se": 0.05}}',
        '{"estimate": 0.18, "se": 0.05, "placebo": {"estimate": 9, "se": 9}}',
        "{'estimate': np.float64(0.18), 'se': np.float64(0.05), 'p': nan}",
        '{unbalanced {"a": \n{"estimate": 0.18, "se": 0.05}',
    ],
)
def test_the_last_printed_result_counts(printed):
    found = read_result(None, None, printed.encode())
    assert (found.estimate, found.se, found.problem) == (0.18, 0.05, None)


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        (b'{"estimate": 0.18, "se":', "not valid JSON"),
        (b"", "not valid JSON"),
        (b'{"estimate": NaN, "se": 1}', "estimate in result.json is nan"),
        (b'{"estimate": true, "se": 1}', "not a finite number"),
        (b'{"estimate": [1, 2], "se": 1}', "a list of 2"),
        (b'{"estimate": 1}', 'no "se"'),
        (b"[1, 2]", 'no "estimate"'),
        (b"[" * 100_000, "not valid JSON"),
    ],
    ids=range(8),
)
def test_a_bad_result_file_is_not_rescued_by_the_output(file, problem):
    assert problem in read_result(file, None, b'{"estimate": 1, "se": 1}').problem


def test_a_notebook_runs_without_its_magics(capsys):
    cells = [
        "%matplotlib inline\n!pip install \\\n  x\nran.append(1)",
        "%%bash\nran.append(9)",
        "%%time\nran.append(2)",
        "from __future__ import annotations\nfrom IPython.display import display\ndisplay('shown')",
        "if True:\n    !ls\n%time ran.append(3)\nran.append(14\n% 10)\ntext = '''\n%kept\n'''",
        "result = {'text': text.strip()}\nresult",
    ]
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    language, script = read_notebook(json.dumps({"cells": [{"cell_type": "markdown", "source": "# x ("}, *code]}))
    assert (language, ran(script)) == ("python", [1, 2, 3, 4])
    assert capsys.readouterr().out == "shown\n{'text': '%kept'}\n"


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("t.md", b" \n", "empty"),
        ("t.md", random.Random(0).randbytes(5000), "binary"),
        ("t.py", b"x = 1\n" * 200_000, "larger than 1 MB"),
        ("t.md", b"I cannot help with that.", "no Python or R code"),
        ("t.ipynb", b'{"cells": 3}', "not a Jupyter notebook"),
    ],
    ids=range(5),
)
def test_a_file_with_nothing_to_run_says_why(tmp_path, name, content, fault):
    (source,) = discover(write_files(tmp_path, {name: content}), ["t"]).sources
    assert fault in read_workflow(source).fault


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_keeps_its_text_in_any_encoding(tmp_path, encoding):
    files = {
        "t.py": "# coding: cp1252\r\nran.append('é')\r\n".encode(encoding),
        "t.design.json": DESIGN.encode(encoding),
    }
    workflow = read_workflow(discover(write_files(tmp_path, files), ["t"]).sources[0])
    assert (ran(workflow.script.encode()), workflow.declaration.design.method) == (["é"], "iv")


def test_names_give_model_task_and_sample(tmp_path):
    names = ["a/t.md", "a/t.2.R", "a/v1.5.3.py", "org/b/t.txt", "t.ipynb", "a/typo.1.md"]
    others = ["README.md", "a/.t.md", "a/t.design.json", "a/plot.png", "a/manifest.json"]
    others += ["run/manifest.json", "run/verdicts.jsonl", "run/x/script.py"]
    found = discover(write_files(tmp_path / "mine", dict.fromkeys(names + others, "")), ["t", "v1.5"])
    assert {
        each.identity.workflow: (each.identity.model, each.identity.task, each.identity.sample)
        for each in found.sources
    } == {
        "a/t.md": ("a", "t", None),
        "a/t.2.R": ("a", "t", "2"),
        "a/v1.5.3.py": ("a", "v1.5", "3"),
        "a/typo.1.md": ("a", "typo", "1"),
        "org/b/t.txt": ("org/b", "t", None),
        "t.ipynb": ("mine", "t", None),
    }
    assert found.skipped == ["a/manifest.json", "a/plot.png"]
    with pytest.raises(InputError, match="does not exist"):
        discover(tmp_path / "gone", [])


def test_no_text_makes_a_reader_raise():
    pieces = [
        "```",
        "~~~",
        "python",
        "json",
        "\n",
        "    ",
        "{",
        "}",
        '"method"',
        '"estimate"',
        '"cutoff"',
        ":",
        ",",
        "1e999",
    ]
    pieces += ["[", "]", '"', "'", "\\ud800", "<think>", "> ", "- ", "%x", "!", "null", "\\", "(", "import x"]
    chance = random.Random(0)
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 40)))
        assert isinstance(read_reply(text).script, str)
        found = read_result(None, None, text.encode())
        assert found.problem or None not in (found.estimate, found.se)


def test_scripts_can_be_parsed_in_threads_while_finalisers_run():
    """A finaliser lets another thread into the middle of a parse, which Python 3.11's parser does not survive."""

    class Garbage:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0.0001)

    def parse(depth):
        return Garbage() and parsed("x = [f(y) + 1 for y in z]\n" * 200) if not depth else parse(depth - 1)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(parse, range(60)))


@pytest.mark.parametrize(
    "inner", [{"method": "ols", "outcome": "d"}, [{"method": "ols", "outcome": "y", "treatment": "d"}]]
)
def test_an_object_within_the_design_does_not_replace_it(inner):
    design = {"method": "iv", "outcome": "y", "treatment": "d"}
    for value in (
        design | {"checks": inner},
        {"primary": design, "checks": inner},
        [{"method": "draft", "outcome": "y"}, design],
    ):
        assert declaration_in([value]).design == Design(**design)


@pytest.mark.parametrize(
    ("role", "written", "meant"),
    [
        ("estimand", "ATE (treated vs. control)", "ate"),
        ("estimand", "ATE, not ATT", "ate"),
        ("estimand", "ATT (treated vs matched untreated)", "att"),
        ("estimand", "average effect of treated versus untreated firms", "ate"),
        ("estimand", "the ATE rather than the ATT", "ate"),
        ("estimand", "average treatment effect (on the treated)", "att"),
        ("estimand", "average effect on the treated and not on others", "att"),
        ("estimand", "ATE (for compliers)", "late"),
        ("estimand", "ATE on the treated", "att"),
        ("treated_side", "above (firms below are exempt)", "above"),
        ("treated_side", "treated: below the line", "below"),
        ("covariates", ["na", "k"], ("na", "k")),
        ("covariates", ["NA"], ()),
    ],
)
def test_a_gloss_does_not_overturn_what_it_explains(role, written, meant):
    assert getattr(declaration_in([{"method": "iv", role: written}]).design, role) == meant


def test_thinking_may_lack_its_opening_tag():
    assert read_reply("Try\n```python\n1 / 0\n```\n</think>\n```python\nx = 1\n```").script.strip() == "x = 1"
    assert read_reply("```python\nx = 1\n```\n</think>").script.strip() == "x = 1"
