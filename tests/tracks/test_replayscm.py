"""Importing files in the layout of ReplaySCM's release."""

import copy
import json

import pytest
import yaml
from support import invoke, verdicts, write_files

from causalverify.verify.tracks import Catalogue

TRUTH = {"X3": "(and X1 X2)", "X4": "(xor X1 X3)"}
NAMES = ["X1", "X2", "X3", "X4"]
WORLDS = [("train", [], ["0000", "1001", "1110"]), ("train", ["X3"], ["0011"]), ("heldout", [], ["0100", "1110"])]
OFFICIAL = {"valid": True, "correct": True, "trainExact": True, "heldoutExact": False, "heldoutAccuracy": 0.5}
PROBLEM = {
    "problem": {
        "instanceId": "P_1",
        "signature": {"variables": NAMES},
        "task": {
            "taskName": "CIND_A_SCM",
            "parameters": {
                "rootVariables": NAMES[:2],
                "topologicalOrder": NAMES,
                "scmPromptVariant": "with_topological_order",
            },
        },
        "goldAnswer": {"scm": {"mechanisms": TRUTH}, "scm_alt_exp": {"referenceMechanisms": TRUTH | {"X3": "X2"}}},
        "worlds": [
            {"split": split, "intervention": {"targets": targets, "assignments": {}}, "rows": rows}
            for split, targets, rows in WORLDS
        ],
    },
    "modelResults": {
        "m": {
            "rawResponse": "Thoughts.",
            "extractedAnswer": {"mechanisms": TRUTH | {"X3": "X2"}},
            "evaluation": OFFICIAL,
        },
        "down": {"success": False, "runStatus": "timeout", "rawResponse": None, "extractedAnswer": None},
    },
}


def imported(source, status=0):
    done = invoke("import", "replayscm", source, "--out", source.parent / "out", "--json")
    assert done.exit_code == status, done.output
    return json.loads(done.stdout) if not status else done.stderr


def changed(**parameters):
    record = copy.deepcopy(PROBLEM)
    task = record["problem"]["task"]
    task["taskName"] = parameters.pop("name", task["taskName"])
    task["parameters"] |= parameters
    return record


def runtime(folder, *records):
    return write_files(folder, {"a.runtime.yaml": yaml.safe_dump({"problems": list(records)})}) / "a.runtime.yaml"


def test_items_results_and_predictions_import_and_verify(tmp_path):
    file = runtime(tmp_path / "release", PROBLEM)
    file.write_text(file.read_text().replace("'", ""))  # rows that YAML would read as numbers
    lines = [{"instanceId": "P_1", "model": "p", "extractedAnswer": {"mechanisms": TRUTH}}, {"model": "p"}]
    report = imported(write_files(file.parent, {"predictions.jsonl": "\n".join(map(json.dumps, lines))}))
    assert (report["scores"], report["same_scores"], report["replies"]) == (1, 1, {"complete": 2, "provider_error": 1})
    assert "needs an instanceId" in str(report["notes"])
    out = tmp_path / "out"
    invoke("verify", out / "workflows", "--tasks", out / "tasks", "--track", "mechanisms", "--out", tmp_path / "run")
    down, first, predicted = (each["score"] for each in verdicts(tmp_path / "run").values())
    assert (down["status"], first["marks"]["heldout"]["passed"], predicted["marks"]["heldout"]["passed"]) == (
        "harness",
        False,
        True,
    )


def test_a_score_that_is_not_the_official_one_is_flagged(tmp_path):
    record = changed()
    record["modelResults"]["m"]["evaluation"] |= {"heldoutAccuracy": 0.75}
    report = imported(runtime(tmp_path, record))
    assert report["same_scores"] == 0 and "heldoutAccuracy is 0.5 here, and 0.75 there" in str(report["notes"])


@pytest.mark.parametrize(
    ("parameters", "kind", "told"),
    [
        ({}, "ordered", "X1 < X2 < X3 < X4"),
        ({"scmPromptVariant": "no_topological_order"}, "hidden-order", "The roots are X1 X2.\n\n"),
        (
            {"scmPromptVariant": "partial_order", "topologicalLayers": [NAMES[:3], NAMES[3:]]},
            "block-order",
            "X1 X2 X3 < X4",
        ),
        ({"name": "CIND_A_SCM_ROOT_UNKNOWN", "scmPromptVariant": "ntopo"}, "hidden-roots", "2 of them are roots"),
        ({"name": "CIND_A_SCM_ALT_EXP"}, "alternative", "X3 = X2\n"),
    ],
)
def test_each_setting_keeps_what_it_tells(tmp_path, parameters, kind, told):
    imported(runtime(tmp_path, changed(**parameters)))
    (item,) = Catalogue("mechanisms", tmp_path / "out/tasks").own.values()
    assert (item.kind, item.proved) == (kind, False) and told in item.prompt()


def test_a_faulty_problem_is_skipped_with_its_cause(tmp_path):
    wrong = changed()
    wrong["problem"]["worlds"][0]["rows"][0] = "0001"
    report = imported(
        runtime(tmp_path, PROBLEM, wrong, changed(name="CIND_A_Y"), {"problem": 3}, changed(rootVariables="X1"))
    )
    reasons = [note["reason"] for note in report["notes"] if note["kind"] == "skipped"]
    assert report["items"] == 1 and len(reasons) == 4 and "do not give its worlds" in reasons[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[" * 500 + "]" * 500, "nested too deeply"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)),
            "aliases multiply",
        ),
        ("problems: [", "not valid YAML"),
        ("problems: !!python/object/apply:os.getcwd []", "nothing that can be read"),
        ("", "no list of problems"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_runtime_is_refused(tmp_path, text, said):
    assert said in " ".join(imported(write_files(tmp_path, {"a.yaml": text}) / "a.yaml", status=2).split())
