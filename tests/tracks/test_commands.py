"""Tracks through the commands that the four layers use."""

import asyncio
import json
import shutil

import pytest
from answering import shipped
from providers import Answer
from support import SCENARIOS, invoke, reply, verdicts, write_files

from causalverify import load_run
from causalverify.verify.ask import Endpoint, Request, ask
from causalverify.verify.track_names import TRACKS
from causalverify.verify.tracks import find_track
from causalverify.verify.tracks.study_design.solver import solve

RISES = '{"predictions": [-0.5, -0.25, 0, 0.25, 0.5]}'


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, *more, status=0):
    done = invoke(*line.split(), *more)
    assert done.exit_code == status, done.output
    return done


@pytest.mark.slow
@pytest.mark.parametrize("track", TRACKS)
def test_a_track_goes_from_listing_to_a_frozen_study(track, tmp_path):
    listed = json.loads(run(f"tasks --track {track} --json").stdout)
    assert {each["track"] for each in listed} == {track} and all(each["id"] and each["kind"] for each in listed)
    run(f"ask --track {track} --model baseline/reference --limit 6 --out replies")
    first = sorted((tmp_path / "replies").glob("*/*/*.md"))[0]
    write_files(tmp_path / "replies/mute", {first.name: "I cannot say."})
    shown = run(f"verify replies --track {track} --out run").stdout
    assert "baseline/reference" in shown and "mute, 1 of 1: no_json" in shown
    found = verdicts(tmp_path / "run")
    assert sorted(each["score"]["status"] for each in found.values()) == ["invalid", *["valid"] * 6]
    assert {each["recovery"]["cause"] for each in found.values()} == {"not_applicable"}
    assert "no JSON object" in run(f"show run mute/{first.name}").stdout
    assert "| mute | 0 | invalid | no_json | 1 |" in run(f"report run --track {track} --table {track}-causes").stdout
    assert list(load_run("run").score_status).count("invalid") == 1
    run("verify", write_files(tmp_path / "layers", {"m/benefit-cap.md": "No code."}), "--out", "other")
    run(f"freeze run other study --track {track}")
    assert [each.name for each in (tmp_path / "study/runs").iterdir()] == ["run"]
    shutil.rmtree("replies")
    run("recompute study --check")
    run("recompute study --rerun")
    assert (tmp_path / f"study/tables/{track}-answers.csv").exists()
    assert f"--track {track}" in run("verify study/runs/run/replies --out again", status=2).stderr


@pytest.mark.parametrize("track", TRACKS)
def test_prompts_are_those_that_prompt_prints_and_hold_no_id(track, tmp_path):
    run(f"prompts --track {track} --limit 2 --out replies")
    waiting = [json.loads(line) for line in (tmp_path / "replies/prompts.jsonl").read_text().splitlines()]
    assert len(waiting) == 2
    for each in waiting:
        assert run(f"prompt {each['task']} --track {track}").stdout.strip() == each["prompt"].strip()
        assert each["task"] not in each["prompt"]


def test_critique_and_revision_are_asked_kept_and_tabled(server, tmp_path):
    def respond(prompt):
        if "Act as a referee" in prompt:
            return "The method is wrong."
        right = solve(prompt.partition("\n\nThis answer was given")[0])
        return json.dumps(right if "The method is wrong." in prompt else right | {"method": "front_door"})

    server.respond = respond
    asking = f"ask --track study-design --model m --base-url {server.url} --limit 8 --out replies --revise"
    run(asking, 1)
    run(asking, 2)
    assert len(server.prompts) == 8 * 5
    run("verify replies --track study-design --out run")
    table = run("report run --table study-design-revisions").stdout
    assert "| m | 1 | strategy | 8 | 0 | +100.0" in table and "| m | 2 | strategy | 8 | 0 | +100.0" in table
    assert "--revise is for the items" in run("prompts --revise 1 --out other", status=2).stderr


def test_asking_works_where_a_loop_is_running(server, tmp_path):
    async def as_in_a_notebook():
        return ask(Endpoint(model="m", base_url=server.url), Request(out=tmp_path, track="discovery", limit=2))

    server.respond = lambda prompt: '{"action": "submit", "effects": {}}'
    assert asyncio.run(as_in_a_notebook()).calls == {"complete": 2}


def test_a_cut_off_or_a_providers_error_is_never_an_invalid_answer(server, tmp_path):
    ends = iter([Answer("Let me", "length"), Answer(RISES + " And", "length"), Answer("no", status=400), "Let me"])
    server.respond = lambda prompt: next(ends)
    run(
        f"ask --track evidence --model m --base-url {server.url} --limit 4 --jobs 1 --retries 0 --out replies", status=3
    )
    run("verify replies --track evidence --out run", status=3)
    assert [each["score"]["status"] for each in verdicts(tmp_path / "run").values()] == [
        "harness",
        "valid",
        "harness",
        "invalid",
    ]
    assert "| m | 0 | 4 | 50.0% (1/2)" in run("report run --table evidence-answers").stdout


def test_the_executable_form_is_judged_by_the_four_layers_in_the_same_run(tmp_path):
    script = """
import json, pandas as pd, statsmodels.formula.api as smf
fit = smf.ols("{0.outcome} ~ {0.treatment}", pd.read_csv("data.csv"){1}).fit(cov_type="HC1")
print(json.dumps({{"estimate": fit.params.iloc[1], "se": fit.bse.iloc[1]}}))
"""
    key = SCENARIOS["oxygen-flow"].design
    declared = key.model_dump(exclude_defaults=True)
    files = {
        "careful/oxygen-flow.md": reply(script.format(key, f".query({key.sample!r})"), declared),
        "pooled/oxygen-flow.md": reply(script.format(key, ""), declared | {"sample": None}),
        "pooled/evidence-mixed-w01-1.md": RISES,
    }
    run("verify", write_files(tmp_path / "replies", files), "--track", "evidence", "--out", "run", "--seeds", 2)
    careful, context, pooled = verdicts(tmp_path / "run").values()
    assert (
        careful["recovery"]["passed"]
        and careful["design"]["passed"]
        and context["score"]["marks"]["direction"]["passed"]
    )
    assert pooled["recovery"]["diagnosis"] == ["wrong_sample"] and not pooled["design"]["passed"]
    assert pooled["recovery"]["estimate"] * pooled["recovery"]["reference_estimate"] < 0


def test_generated_items_are_asked_scored_and_frozen_with_the_study(tmp_path):
    making = "generate --track evidence --set seed=3 --set worlds=4 --set contexts=2 --set share=0.625 --out mine"
    assert "Items: 8, of which 8 are new" in run(making).stdout and "of which 0 are new" in run(making).stdout
    run("ask --track evidence --tasks mine --model baseline/always-positive --out replies")
    run("verify replies --track evidence --tasks mine --out run")
    assert "| o3-p5 | 2 | 50.0% (2/4)" in run("report run --table evidence-direction").stdout
    run("freeze run study")
    shutil.rmtree("mine")
    run("recompute study --rerun")


def test_an_edited_answer_is_scored_again_and_compare_says_what_moved(tmp_path):
    name = "m/evidence-mixed-w01-1.md"
    run("verify", write_files(tmp_path / "replies", {name: RISES}), "--track", "evidence", "--out", "run")
    shutil.copytree("run", "before")
    run(
        "verify",
        write_files(tmp_path / "replies", {name: '{"predictions": [0, 0, 0, 0, 0]}'}),
        "--track",
        "evidence",
        "--out",
        "run",
    )
    assert verdicts(tmp_path / "run")[name]["score"]["marks"]["direction"]["code"] == "flat"
    assert "direction" in run("compare before run").stdout


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("tasks --track evidenze", "study-design"),
        ("prompt design-medicin-01 --track study-design", "the nearest is 'design-medicine-01'"),
        ("ask --track evidence --model baseline/oracle --out r", "baseline/reference"),
        ("prompt design-medicine-01", "give --track study-design"),
        ("ask --model baseline/reference --out r", "--track"),
        ("generate --track evidence --set worlds=3 --out r", "has to be even"),
        ("generate --track evidence --set shares=1 --out r", "The keys of evidence are seed"),
        ("tasks --track evidence --tasks .", "evidence.items.jsonl"),
    ],
)
def test_bad_input_gets_its_cause_and_a_remedy(line, said):
    assert said in " ".join(run(line, status=2).stderr.split())


@pytest.mark.parametrize("track", TRACKS)
def test_an_item_is_the_same_once_stored(track):
    for item in shipped(track)[::37]:
        assert find_track(track).kinds[item.kind].model_validate_json(item.line()).digest() == item.digest()
