"""The protocol of a pair, stage by stage, as someone who brings replies their own way goes through it."""

import json
import shutil

import pytest
from support import PAIR, PAIR_DESIGN, PAIR_SCRIPT, block, invoke, verdicts

from causalverify.verify.read.exchange import Commitment
from causalverify.verify.read.reply import read_reply
from causalverify.verify.run import Options, verify
from causalverify.verify.verdict import LAYERS

WRONG = PAIR_DESIGN | {"instruments": ["huseduc"]}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / f"m/{PAIR}.ask"


def prompts(folder):
    done = invoke("prompts", PAIR, "--arm", "own", "--out", folder.parent)
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in (folder.parent / "prompts.jsonl").read_text().splitlines()]


def go_through(folder, design, answer):
    for reply in (design, answer):
        (waiting,) = prompts(folder)
        (folder.parent / waiting["reply_file"]).write_text(reply)


def scored(folder):
    verify(folder.parent, Options(out=folder.parents[1] / "run", seeds=2))
    (verdict,) = verdicts(folder.parents[1] / "run").values()
    return verdict["commitment"], [verdict[layer]["cause"] or verdict[layer]["passed"] for layer in LAYERS]


def swap(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_no_data_is_shown_until_a_design_has_come(folder):
    for _ in range(2):
        assert [each["stage"] for each in prompts(folder)] == ["design"]
        assert not any("data.csv" in file.read_text() for file in folder.parent.rglob("*") if file.is_file())
    (folder / "design.reply.md").write_text(block(WRONG))
    (waiting,) = prompts(folder)
    assert "data.csv" in waiting["prompt"] and '"instruments": ["huseduc"]' in waiting["prompt"]
    (folder.parent / waiting["reply_file"]).write_text(block(PAIR_SCRIPT))
    assert prompts(folder) == []


@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        (PAIR_DESIGN, None, ("kept", [True] * 4)),
        (PAIR_DESIGN, PAIR_DESIGN | {"method": "2SLS", "instruments": ["fatheduc", "motheduc"]}, ("kept", [True] * 4)),
        (WRONG, PAIR_DESIGN, ("revised", [True, False, True, True])),
        (PAIR_DESIGN, WRONG, ("revised", [True] * 4)),
        (None, PAIR_DESIGN, ("revised", ["undeclared"] * 2 + [True] * 2)),
    ],
)
def test_the_committed_design_is_the_one_that_counts(folder, first, later, expected):
    go_through(folder, block(first) if first else "I cannot say.", block(later or "") + block(PAIR_SCRIPT))
    assert scored(folder) == expected


def test_a_design_beside_the_reply_does_not_replace_the_committed_one(folder):
    go_through(folder, block(WRONG), block(PAIR_SCRIPT))
    folder.with_suffix(".design.json").write_text(json.dumps(PAIR_DESIGN))
    assert scored(folder) == ("revised", [True, False, True, True])


def test_a_reply_that_never_committed_says_so(folder):
    folder.parent.mkdir()
    folder.with_suffix(".md").write_text(block(PAIR_DESIGN) + block(PAIR_SCRIPT))
    assert scored(folder) == ("none", [True] * 4)


def edit_the_reply(folder):
    swap(folder / "design.reply.md", '"huseduc"', '"motheduc", "fatheduc"')


def edit_the_commitment(folder):
    swap(folder / "commitment.json", '"huseduc"', '"motheduc", "fatheduc"')


def edit_it_and_its_hash(folder):
    edit_the_commitment(folder)
    forged = Commitment.model_validate_json((folder / "commitment.json").read_text()).sealed()
    (folder / "commitment.json").write_text(forged.model_dump_json())


def show_the_data_early(folder):
    swap(folder / "design.prompt.txt", "You have not seen the data.", "Here is the data.")


def remove_the_commitment(folder):
    edit_the_reply(folder)
    (folder / "commitment.json").unlink()


def remove_the_reply(folder):
    (folder / "design.reply.md").unlink()


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        edit_the_reply,
        edit_the_commitment,
        edit_it_and_its_hash,
        show_the_data_early,
        remove_the_commitment,
        remove_the_reply,
    ],
)
def test_a_change_after_the_commitment_is_detected(folder, change):
    go_through(folder, block(WRONG), block(PAIR_SCRIPT))
    assert scored(folder) == ("kept", [True, False, True, True])
    change(folder)
    assert scored(folder) == ("altered", ["harness"] * 4)
    again = invoke("prompts", PAIR, "--arm", "own", "--out", folder.parent)
    assert again.exit_code == 2 and "changed after its commitment" in again.output


def test_a_commitment_does_not_carry_over_to_another_task(folder):
    go_through(folder, block(PAIR_DESIGN), block(PAIR_SCRIPT))
    for ending in (".ask", ".md"):
        shutil.move(folder.with_suffix(ending), folder.with_name(f"graddy-1995{ending}"))
    assert scored(folder) == ("altered", ["harness"] * 4)


def test_other_line_ends_and_a_byte_order_mark_are_no_change(folder):
    go_through(folder, block(PAIR_DESIGN), block(PAIR_SCRIPT))
    for file in folder.iterdir():
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert scored(folder) == ("kept", [True] * 4) and prompts(folder) == []


@pytest.mark.parametrize("content", ["", "[]", '{"task": 1}'])
def test_a_damaged_commitment_is_not_scored_against_the_model(folder, content):
    go_through(folder, block(PAIR_DESIGN), block(PAIR_SCRIPT))
    (folder / "commitment.json").write_text(content)
    assert scored(folder)[1] == ["harness"] * 4


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("Confidence: 0.8", 0.8),
        ("**Confidence:** 80%", 0.8),
        ("confidence = .75.", 0.75),
        ("Confidence: 0,6", 0.6),
        ("Confidence: 0.2\n\nConfidence: 1", 1),
        ("Confidence: 0", 0),
        ("Confidence: 8/10", None),
        ("Confidence: 1 out of 5", None),
        ("Confidence: 85", None),
        ("Confidence: high", None),
        ("Confidence interval: 0.1 to 0.3", None),
        (block("confidence = 0.95"), None),
    ],
)
def test_a_stated_confidence_is_read_and_never_guessed(ending, expected):
    assert read_reply(f"{block(PAIR_SCRIPT)}\n{ending}\n").confidence == expected
