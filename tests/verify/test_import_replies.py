"""Replies from sheets, JSON Lines and Inspect's logs."""

import gzip
import json

import pytest
from made_sources import as_csv, as_lines, contents, imported, notes, question, write_causcibench
from support import (
    EXPERIMENT,
    PAIR,
    PAIR_DESIGN,
    PAIR_SCRIPT,
    block,
    experiment,
    invoke,
    reply,
    verdicts,
    write_files,
    write_task,
)

from causalverify.scenarios.task import load_task
from causalverify.scenarios.twins.prompts import shown
from causalverify.verify.importers import sources
from causalverify.verify.read.discovery import discover
from causalverify.verify.read.protocol import declared_in

TASK = "college-proximity"
TEXT = 'Café; "quoted", and\ta tab.\n\n```r\nx <- c(1, 2)\n```\n'
ROWS = [{"model": "a", "task": TASK, "response": TEXT}, {"model": "b", "task": TASK, "response": "No."}]
RENAMED = [{" Model Name": row["model"], "TASK_ID": f"{TASK} ", "Completion": row["response"]} for row in ROWS]
NESTED = [row | {"response": {"content": [{"type": "text", "text": row["response"]}]}} for row in ROWS]
SAVED = {
    "plain.csv": as_csv(ROWS),
    "semicolons.csv": as_csv(ROWS, delimiter=";").encode("cp1252"),
    "tabs.csv": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "title.csv": "\ufeffMy replies,,\n\n" + as_csv(ROWS) + ",,\n",
    "hint.csv": "sep=;\n" + as_csv(ROWS, delimiter=";"),
    "names.csv": as_csv(RENAMED),
    "plain.jsonl": as_lines(ROWS),
    "windows.jsonl": "\ufeff" + as_lines(RENAMED).replace("\n", "\r\n\r\n"),
    "typed.jsonl": "# Monday's\n" + as_lines(ROWS).replace("}\n", ",},\n"),
    "nested.jsonl": as_lines(NESTED),
    "list.json": json.dumps(ROWS, indent=1),
    "indented.jsonl": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "commented.json": "// Monday's\n" + json.dumps(ROWS, indent=1).replace("\n }", ", /* } */\n }"),
    "fenced.jsonl": f"```json\n{as_lines(ROWS)}```",
    "two cases.jsonl": as_lines([ROWS[0], {key.title(): value for key, value in ROWS[1].items()}]),
    "packed.jsonl.gz": gzip.compress(as_lines(ROWS).encode()),
}


def replies_in(out):
    return {name: text.decode() for name, text in contents(out / "workflows").items() if ".ask/" not in name}


def import_rows(folder, rows, *options):
    return imported("jsonl", write_files(folder, {"in.jsonl": as_lines(rows)}) / "in.jsonl", folder / "out", *options)


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name, tmp_path):
    report = imported("csv" if "csv" in name else "jsonl", write_files(tmp_path, SAVED) / name, tmp_path / "out")
    assert replies_in(tmp_path / "out") == {f"a/{TASK}.md": TEXT, f"b/{TASK}.md": "No."} and not report["notes"]


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        ("model,task,words\na,b,c\n", (), "name one with --response-column"),
        ("task,response\nb,c\n", (), "or the model with --model"),
        ("model,task,response\na,b,c\n", ("--task-column", "item"), "no column 'item'"),
        ("model,task,response\na,b,one, two\n", (), "row 2 has 4 cells"),
        ("model,task,response\na,b,one\ntwo\n", (), "row 3 has 1 cells"),
        ('model,task,response\na,b,"open\n', (), "not valid CSV"),
        ("model,task,response,response\na,b,c,d\n", (), "two columns are named"),
        ("model,task,response\n", (), "holds nothing"),
        ("", (), "holds nothing"),
        ("PK\x03\x04", (), "save it as CSV"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(content, options, said, tmp_path):
    file = write_files(tmp_path, {"in.csv": content}) / "in.csv"
    result = invoke("import", "csv", file, "--out", tmp_path / "out", *options)
    assert result.exit_code == 2 and said in result.output and not (tmp_path / "out").exists()


def test_columns_and_the_model_can_be_named(tmp_path):
    options = ("--model", "m", "--task-column", "item", "--response-column", "result.text", "--sample-column", "n")
    import_rows(tmp_path, [{"item": TASK, "result": {"text": "Hi."}, "n": 3}], *options)
    assert replies_in(tmp_path / "out") == {f"m/{TASK}.3.md": "Hi."}


def test_a_bad_line_is_named_and_the_others_are_read(tmp_path):
    lines = as_lines(ROWS[:1]) + '{"model": "a", "ta\n[1]\n' + as_lines([{"task": TASK, "response": "x"}, ROWS[1]])
    report = imported("jsonl", write_files(tmp_path, {"in.jsonl": lines}) / "in.jsonl", tmp_path / "out")
    assert list(notes(report, "skipped")) == [f"in.jsonl, line {line}" for line in (2, 3, 4)]
    assert report["replies"] == {"complete": 2}


def test_what_a_spreadsheet_did_to_a_reply_is_flagged(tmp_path):
    texts = {"cut": "x" * 32767, "escaped": r"Plan.\n```python\nprint(1)\n```"}
    rows = [{"model": model, "task": TASK, "response": text} for model, text in texts.items()]
    report = imported("csv", write_files(tmp_path, {"in.csv": as_csv(rows)}) / "in.csv", tmp_path / "out")
    assert report["replies"] == {"cut_off": 1, "complete": 1} and "line breaks" in notes(report)["in.csv, row 3"]


def test_no_name_escapes_or_collides_and_no_reply_is_lost(tmp_path):
    models = ["../../up", "/abs", "GPT", "gpt", "a:b", "a?b", ".hidden", "__x", "con", "m" * 400, "\x1b[2J", ".."]
    models += ["GPT/sub", f"GPT/{TASK}.md", "x/task.toml", "x"]
    pairs = [(model, TASK) for model in models] + [("m", task) for task in ("../t", "a.b", "a-b", "\0")]
    rows = [{"model": model, "task": task, "response": f"Reply {n}."} for n, (model, task) in enumerate(pairs)]
    file = write_files(tmp_path / "deep/down", {"in.jsonl": as_lines(rows)}) / "in.jsonl"
    result = invoke("import", "jsonl", file, "--out", out := file.parent / "out")
    assert "\x1b" not in result.output and "no task has this id" in result.output
    assert all(name.startswith(("deep/down/out/", "deep/down/in.jsonl")) for name in contents(tmp_path))
    found = discover(out / "workflows", [TASK]).sources
    assert sorted(each.path.read_text() for each in found) == sorted(row["response"] for row in rows)
    assert len({(each.identity.model.casefold(), each.identity.task) for each in found}) == len(rows)


def test_repeats_are_samples_and_a_second_import_adds_only_what_is_new(tmp_path):
    write_files(tmp_path, {f"out/workflows/a/{TASK}.py": "mine"})
    assert import_rows(tmp_path, [ROWS[0]] * 2)["new_replies"] == 2
    assert import_rows(tmp_path, [ROWS[0] | {"response": "New."}, *[ROWS[0]] * 2])["new_replies"] == 1
    expected = {".py": "mine", ".2.md": TEXT, ".3.md": TEXT, ".4.md": "New."}
    assert replies_in(tmp_path / "out") == {f"a/{TASK}{ending}": text for ending, text in expected.items()}
    assert len(list((tmp_path / "out/imports").iterdir())) == 2


def test_only_an_end_that_was_not_the_models_doing_is_excused(tmp_path):
    write_task(tmp_path / "out/tasks/trial", experiment(), EXPERIMENT)
    ends = {
        "whole": {"response": reply(), "finish_reason": "stop"},
        "cut": {"response": reply()[:150], "finish_reason": "length"},
        "down": {"response": None, "error": "HTTP 503"},
        "silent": {"response": "", "error": "none"},
    }
    import_rows(tmp_path, [{"model": model, "task": "Trial", **end} for model, end in ends.items()])
    invoke(
        "verify", tmp_path / "out/workflows", "--tasks", tmp_path / "out/tasks", "--out", tmp_path / "run", "--jobs", 1
    )
    found = {each["model"]: each["recovery"]["passed"] for each in verdicts(tmp_path / "run").values()}
    assert found == {"whole": True, "cut": None, "down": None, "silent": False}


@pytest.mark.parametrize("count", ["1,200", "1.200", "1\xa0200"])
def test_a_count_may_have_its_digits_grouped(count, tmp_path):
    import_rows(tmp_path, [ROWS[0] | {"output_tokens": count}])
    (record,) = (tmp_path / "out/workflows").rglob("*.json")
    assert json.loads(record.read_text())["output_tokens"] == 1200


@pytest.mark.parametrize("name", ["big.jsonl", "big.jsonl.gz"])
def test_a_source_beyond_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_MB", 1)
    write_files(tmp_path, {"big.jsonl": b" " * 2**21, "big.jsonl.gz": gzip.compress(b" " * 2**21)})
    assert "more than the 1 MB" in " ".join(
        invoke("import", "jsonl", tmp_path / name, "--out", tmp_path).output.split()
    )


def test_a_benchmark_is_the_same_however_its_json_was_typed(tmp_path):
    asked = question(effect=2.5, query="See http://a.b/#c, ]")
    imported("causcibench", write_causcibench(tmp_path / "source", [asked]), tmp_path / "clean")
    asked |= {"effect": "2,5", "dataset_path": "data/Real_Data/My Survey.CSV"}
    typed = json.dumps({key.title(): value for key, value in asked.items()})
    write_files(tmp_path / "source", {"data/json/real_data.json": f"// ours\n[{typed},]"})
    imported("causcibench", tmp_path / "source", tmp_path / "typed")
    (clean,), (typed,) = ((tmp_path / name).rglob("task.toml") for name in ("clean", "typed"))
    assert load_task(typed.parent).spec.model_dump(exclude={"data_path"}) == load_task(clean.parent).spec.model_dump(
        exclude={"data_path"}
    )


def _log(folder, task, outputs, **options):
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def respond(messages, *_):
        if isinstance(found := outputs[messages[-1].text.partition("\n")[0]], Exception):
            raise found
        output = ModelOutput.from_content("model", *found)
        output.usage = ModelUsage(input_tokens=3, output_tokens=4, total_tokens=7)
        return output

    model = get_model("mockllm/model", custom_outputs=respond, memoize=False)
    inspect_ai.eval(task, model=model, log_dir=str(folder), display="none", fail_on_error=False, **options)
    return folder


@pytest.fixture
def inspect_ai(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "inspect"))
    return pytest.importorskip("inspect_ai")


def test_a_log_gives_each_epoch_with_its_end(inspect_ai, tmp_path):
    from inspect_ai.dataset import Sample

    long = TEXT * 20  # Inspect stores long text apart
    outputs = {TASK: (long,), "cut": ("We", "max_tokens"), "down": RuntimeError("no route")}
    task = inspect_ai.Task([Sample(name, id=name) for name in outputs])
    logs = write_files(_log(tmp_path / "logs", task, outputs, epochs=2), {"broken.eval": "no zip"})
    report = imported("inspect", logs, tmp_path / "out")
    texts = {f"{TASK}.md": long, f"{TASK}.2.md": long, "cut.md": "We", "cut.2.md": "We"}
    assert replies_in(tmp_path / "out") == {f"mockllm/model/{name}": text for name, text in texts.items()}
    assert report["replies"] == {"complete": 2, "cut_off": 2, "provider_error": 2}
    assert list(notes(report, "skipped")) == ["broken.eval"]
    assert imported("inspect", logs, tmp_path / "out")["new_replies"] == 0


def test_a_log_may_have_been_saved_again_by_an_editor(inspect_ai, tmp_path):
    from inspect_ai.dataset import Sample

    (file,) = _log(tmp_path, inspect_ai.Task([Sample("q", id=TASK)]), {"q": (TEXT,)}, log_format="json").glob("*.json")
    text = file.read_text(encoding="utf-8")
    files = {"Run.JSON": f"// ours\r\n{text}".encode("utf-16"), ".ipynb_checkpoints/run.json": "{"}
    files["edited.json"] = text.replace('"success"', '"done"')
    report = imported("inspect", write_files(tmp_path / "logs", files), tmp_path / "out")
    assert replies_in(tmp_path / "out") == {f"mockllm/model/{TASK}.md": TEXT}
    assert list(notes(report, "skipped")) == ["edited.json"] and "status" in notes(report, "skipped")["edited.json"]


def test_a_pairs_design_stays_committed(inspect_ai, tmp_path):
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ChatMessageUser
    from inspect_ai.solver import solver

    @solver
    def design_then_code():
        async def solve(state, generate):
            design = declared_in((await generate(state)).output.completion).design
            state.store.set("causalverify:design_reply", {})
            state.messages = [ChatMessageUser(content=f"code\n{shown(design)}")]
            return await generate(state)

        return solve

    task = inspect_ai.Task([Sample("design", metadata={"task": PAIR, "arm": "own_design"})], solver=design_then_code())
    logs = _log(tmp_path / "logs", task, {"design": (block(PAIR_DESIGN),), "code": (block(PAIR_SCRIPT),)})
    imported("inspect", next(logs.glob("*.eval")), tmp_path / "out", "--model", "m")
    invoke("verify", tmp_path / "out/workflows", "--out", tmp_path / "run", "--seeds", 2, "--jobs", 1)
    found = verdicts(tmp_path / "run")[f"m/{PAIR}.md"]
    assert (found["commitment"], found["design"]["passed"], found["recovery"]["passed"]) == ("kept", True, True)
