"""Shards for a job array, and their merge."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from support import DIFFERENCE_IN_MEANS, EXPERIMENT, experiment, invoke, reply, verdicts, write_files, write_task

from causalverify import InputError
from causalverify.sandbox import Limits
from causalverify.verify.run import Options, Shard, merge, verify
from causalverify.verify.store import RunFolder
from causalverify.verify.study import freeze
from causalverify.verify.verdict import Identity

FILES = {
    "a/first.md": reply(),
    "b/first.py": DIFFERENCE_IN_MEANS,
    "b/first.design.json": json.dumps(EXPERIMENT),
    "c/first.md": reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"')),
    "a/second.md": reply("raise KeyError"),
    "b/second.md": "No code.",
    "c/second.md": reply(),
}


def inputs(home, files=FILES):
    write_task(home / "tasks/first", experiment(), EXPERIMENT)
    write_task(home / "tasks/second", experiment(seed=1), EXPERIMENT)
    write_files(home / "workflows", files)
    return home


def run(home, out, shard=None, **options):
    options = {"tasks": home / "tasks", "out": home / out, "seeds": 2, "jobs": 1, "salt": "pepper", **options}
    return verify(home / "workflows", Options(shard=shard and Shard.parse(shard), **options))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = inputs(tmp_path_factory.mktemp("shards"))
    for index in "312":
        run(home, index, f"{index}/3")
    return home


@pytest.fixture
def home(made, tmp_path):
    return shutil.copytree(made, tmp_path / "moved")


def refusal(home, names="123"):
    with pytest.raises(InputError) as caught:
        merge([home / name for name in names], home / "merged")
    assert not (home / "merged").exists()
    return str(caught.value)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def identities(sizes):
    names = [(f"t{task}", f"m{model}") for task, size in enumerate(sizes) for model in range(size)]
    return [Identity(workflow=f"{model}/{task}.md", model=model, task=task) for task, model in names]


@pytest.mark.parametrize("seed", range(10))
def test_shards_hold_each_workflow_once_in_even_parts_and_split_few_tasks(seed):
    chance = random.Random(seed)
    everyone = identities(chance.choices([1, 2, 7, 60], k=chance.randint(1, 30)))
    task_of = {each.workflow: each.task for each in everyone}
    for count in (1, 2, 3, 7, 40):
        parts = [Shard(index, count).of(chance.sample(everyone, len(everyone))) for index in range(1, count + 1)]
        assert sorted(name for part in parts for name in part) == sorted(task_of)
        share = len(everyone) / count
        assert all(abs(len(part) - share) < 1 + min(share / 2, 20) for part in parts)
        assert sum(len({task_of[name] for name in part}) for part in parts) < len(set(task_of.values())) + count


def test_a_cut_moves_a_little_to_spare_a_task():
    assert [len(Shard(index, 2).of(identities([9, 11]))) for index in (1, 2)] == [9, 11]
    assert [len(Shard(index, 2).of(identities([2, 18]))) for index in (1, 2)] == [10, 10]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [("0/4", "1-4"), ("5/4", "from 1 to N"), ("1/0", "at least 1"), ("/4", "is it set"), ("", "I/N")],
)
def test_a_shard_that_there_is_not_is_refused(tmp_path, text, remedy):
    done = invoke("verify", tmp_path, "--shard", text)
    assert done.exit_code == 2 and remedy in done.output


@pytest.mark.slow
def test_a_merged_run_is_the_unsharded_one(home):
    assert run(home, "whole").scripts_run == 5
    done = invoke("merge", home / "2", home / "3", home / "1", "--out", home / "merged")
    assert done.exit_code == 0 and "Workflows: 6. Shards: 3." in done.output
    whole = [file.relative_to(home / "whole") for file in (home / "whole").rglob("*") if file.is_file()]
    for name in whole:  # runs.json has timings
        assert name.name == "runs.json" or (home / "merged" / name).read_bytes() == (home / "whole" / name).read_bytes()
    assert len(whole) == 27 and (home / "merged/report.html").exists()
    assert run(home, "merged").scripts_run == run(home, "merged", rule="band").scripts_run == 0
    assert merge([home / name for name in "123"], home / "merged").workflows == 6
    assert (home / "merged/verdicts.jsonl").read_bytes() == (home / "whole/verdicts.jsonl").read_bytes()
    assert invoke("report", home / "merged").exit_code == 0
    shown = invoke("show", home / "merged", "a/second.md")
    assert shown.exit_code == 0 and "raise KeyError" in shown.output
    frozen = freeze([home / "merged"], home / "study")
    assert (frozen.workflows, frozen.own_tasks, frozen.gaps) == (6, ("first", "second"), ())
    assert not any(b"pepper" in file.read_bytes() for file in (home / "1").rglob("*") if file.is_file())


def test_shards_have_folders_of_their_own_and_may_be_empty_or_unjudged(tmp_path, monkeypatch):
    monkeypatch.chdir(inputs(tmp_path, {"a/first.md": "No code.", "a/unknown.md": "Nor here.", "b/first.md": "Left."}))
    options = "--tasks", "tasks", "--seeds", 1, "--model", "a"
    statuses = [invoke("verify", "workflows", *options, "--shard", f"{index}/3").exit_code for index in "123"]
    shards = sorted((tmp_path / "runs").iterdir())
    assert [path.name for path in shards] == [f"workflows.shard-{index}-of-3" for index in "123"]
    assert (statuses, [len(verdicts(path)) for path in shards]) == ([0, 3, 0], [1, 1, 0])
    assert invoke("merge", *shards, "--out", "runs/workflows").exit_code == 3
    assert list(verdicts(tmp_path / "runs/workflows")) == ["a/first.md", "a/unknown.md"]


def test_a_shard_resumes_in_its_own_folder_and_takes_no_others(home):
    assert run(home, "1", "1/3").scripts_run == 0
    with pytest.raises(InputError, match="holds shard 1/3"):
        run(home, "1", "2/3")
    merge([home / name for name in "123"], home / "merged")
    with pytest.raises(InputError, match="holds a whole run"):
        run(home, "merged", "2/3")


def test_missing_repeated_and_unfinished_shards_are_named(home):
    assert "missing: 1,3" in refusal(home, "2")
    assert "both shard 2/3" in refusal(home, "1223")
    edit(home / "3/manifest.json", '"finished": true', '"finished": false')
    assert "missing: 1; still running or stopped early: 3" in refusal(home, "23")
    assert "not a run folder" in refusal(home, ["1", "tasks"])


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("manifest.json", '"code_sha256": "', '"code_sha256": "0', "versions of causalverify"),
        ("manifest.json", '    "pandas": "', '    "pandas": "0', "different sandboxes (pandas 0"),
    ],
)
def test_a_shard_of_another_installation_is_refused(home, file, old, new, cause):
    edit(home / "1" / file, old, new)
    assert cause in refusal(home)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("verdicts.jsonl", '"passed": true', '"passed": false', "changed after it was written"),
        ("workflows/a/first.md/verdict.json", '"passed": true', '"passed": false', "do not fit its verdict"),
        ("workflows/a/first.md/runs.json", '"runs"', '"gone"', "are missing"),
        ("replies/b/first.design.json", "experiment", "iv", "not the reply that was judged"),
        ("tasks/first.json", "experiment", "iv", "records of the task 'first'"),
    ],
)
def test_an_edited_shard_is_refused_and_the_remedy_mends_it(made, home, file, old, new, cause):
    edit(home / "1" / file, old, new)
    message = refusal(home)
    assert cause in message
    for path in map(Path, re.findall("remove (.*) if it is there", message)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert run(home, "1", "1/3").scripts_run <= 1
    merged = verdicts(merge([home / name for name in "123"], home / "merged").folder.path)
    assert merged == {name: verdict for shard in "123" for name, verdict in verdicts(made / shard).items()}


def test_a_link_out_of_a_shard_is_refused(home):
    script = home / "1/workflows/a/first.md/script.py"
    script.symlink_to(script.rename(home / "private.py"))
    assert "in place of the link" in refusal(home)


def test_shards_that_share_a_task_agree_on_it_but_for_the_last_bits(home):
    folder = RunFolder(home / "2")

    def move_the_reference(factor):
        manifest = folder.manifest()
        entry = manifest.tasks["first"]
        draws = tuple(draw.model_copy(update={"estimate": factor * draw.estimate}) for draw in entry.draws)
        folder.save_task("first", entry := entry.model_copy(update={"draws": draws}))
        folder.save_manifest(manifest.model_copy(update={"tasks": manifest.tasks | {"first": entry}}))

    move_the_reference(1 + 1e-12)
    assert merge([home / name for name in "123"], home / "close").workflows == 6
    move_the_reference(1.001)
    assert "different draws or references for the task 'first'" in refusal(home)


def test_a_shard_that_lost_a_workflow_everywhere_is_refused(home):
    folder = RunFolder(home / "1")
    first, _ = folder.verdicts()
    kept = {first.workflow: folder.manifest().workflows[first.workflow]}
    changes = {"workflows": kept, "verdicts_sha256": folder.save_verdicts([first])}
    folder.save_manifest(folder.manifest().model_copy(update=changes))
    assert "do not add up" in refusal(home)


def test_shards_of_different_runs_are_refused(tmp_path):
    home = inputs(tmp_path, {"a/first.md": "No code.", "a/second.md": "Nor here."})
    run(home, "1", "1/2")

    def against(shard="2/2", **options):
        shutil.rmtree(home / "2", ignore_errors=True)
        run(home, "2", shard, **options)
        return refusal(home, "12")

    assert "different --salt" in against(salt="other")
    assert "different --extract" in against(extract=True)
    assert "different --seeds" in against(seeds=1)
    assert "different limits" in against(limits=Limits(cpu_seconds=1))
    assert "different numbers of shards" in against("2/3")
    assert "not a shard" in against(None)
    write_task(home / "tasks/first", experiment(seed=2), EXPERIMENT)
    assert "different tasks" in against()
    write_files(home / "workflows", {"a/first.md": "Other words."})
    assert "different workflows" in against()


def test_a_merge_writes_over_no_shard_and_no_other_run(home):
    shards = [home / name for name in "123"]
    verify(write_files(home / "else", {"m/other.md": "No code."}), Options(out=home / "other"))
    for out, cause in (("1", "a shard itself"), ("other", "other workflows"), ("tasks", "not a run")):
        with pytest.raises(InputError, match=cause):
            merge(shards, home / out)


def test_a_part_of_the_shards_is_not_taken_for_the_whole(home):
    for shards, is_partial in (("1", True), ("13", True), ("123", False)):
        done = invoke("report", *(home / each for each in shards), "--table", "profile")
        assert ("shards are missing" in done.stdout) == is_partial
    with pytest.raises(InputError, match="causalverify merge"):
        freeze([home / "1"], home / "study")


def test_a_tasks_name_leads_out_of_no_run(home):
    entry = RunFolder(home / "1").task("first")
    (folder := RunFolder(home / "deep/run")).save_task("../../out", entry)
    assert folder.task("../../out") == entry and not (home / "deep/out.json").exists()
