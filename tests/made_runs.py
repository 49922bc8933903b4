"""Run folders with chosen verdicts, written by the store and with no script run."""

from causalverify.sandbox import Limits
from causalverify.verify.report.results import read_results
from causalverify.verify.report.tables import tables_of
from causalverify.verify.store import Manifest, RunFolder, TaskEntry
from causalverify.verify.verdict import Verdict

RIGHT, WRONG = (1.0, 0.1), (2.0, 0.1)


def _layer(state, **more):
    return {"passed": state if isinstance(state, bool) else None, "reason": "because", **more} | (
        {} if isinstance(state, bool) else {"cause": state}
    )


def verdict(name, results=(RIGHT, RIGHT), *, named=True, design=True, recovery=None, diagnosis=(), exact=None, **facts):
    """`name` is model/task[.sample][.reference][.repair]. The reference is RIGHT on every draw.

    Each of `results` is a pair of numbers, or how the run ended. A string in their place is the cause of no verdict.
    """
    model, _, file = name.rpartition("/")
    task, *parts = file.split(".")
    sample = next((part for part in parts if part not in ("reference", "repair")), None)
    identity = {"workflow": f"{name}.md", "model": model, "task": task, "sample": sample, "round": "repair" in parts}
    if "reference" in parts:
        identity["arm"], named, design = "reference_design", "not_applicable", "not_applicable"
    if isinstance(results, str):
        last = {"implementation": _layer(results), "recovery": _layer(results)}
    else:
        draws = [_draw(each) for each in results]
        inside = all(draw["within_band"] for draw in draws)
        passed = inside if recovery is None else recovery
        more = {"within_band": inside, "exact": passed if exact is None else exact, "diagnosis": diagnosis}
        more["within_listed"] = facts.pop("within_listed", None)
        last = {
            "implementation": _layer(draws[0]["estimate"] is not None),
            "recovery": _layer(passed, **more, draws=draws, reference_estimate=RIGHT[0], reference_se=RIGHT[1]),
        }
    return Verdict(**identity, recognition=_layer(named), design=_layer(design), **last, **facts)


def _draw(result):
    estimate, se = (None, None) if isinstance(result, str) else result
    inside = estimate is not None and abs(estimate - RIGHT[0]) <= RIGHT[1] / 2 and 0.8 <= se / RIGHT[1] <= 1.25
    found = {"status": result if isinstance(result, str) else "ok", "estimate": estimate, "se": se}
    return found | {"reference_estimate": RIGHT[0], "reference_se": RIGHT[1], "within_band": inside}


def write_run(path, verdicts, tasks=None, replies=None, **settings):
    """`tasks` changes some tasks' entries, and `replies` gives the text of some workflows."""
    folder, verdicts = RunFolder(path), sorted(verdicts, key=lambda each: each.workflow)
    plain = {"sha256": "0", "method": "iv"}
    entries = {
        each.task: TaskEntry(
            **plain
            | {"kind": "twin" if each.pair else "scenario", "cluster": each.task}
            | (tasks or {}).get(each.task, {})
        )
        for each in verdicts
    }
    for name, text in (replies or {}).items():
        (path / "replies" / name).parent.mkdir(parents=True, exist_ok=True)
        (path / "replies" / name).write_text(text)
    made = {"version": "0", "code_sha256": "0", "python": "3", "platform": "", "packages": {}, "limits": Limits()}
    made |= {"seeds": 2, "rule": "strict", "finished": True, "tasks": entries}
    workflows = {each.workflow: "0" for each in verdicts}
    folder.save_manifest(
        Manifest(**made | settings, workflows=workflows, verdicts_sha256=folder.save_verdicts(verdicts))
    )
    return path


def lines_of(runs, name, **options):
    """The rows of one table, by column."""
    table = tables_of(read_results(runs if isinstance(runs, list) else [runs], **options))[name]
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def counts(line, *columns):
    return [(line[column].count, line[column].total) for column in columns]
