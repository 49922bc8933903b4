"""The replies for one task: right ones in every style, and a seeded choice of wrong ones."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from causalverify.scenarios.task import Problem, Task, load_task
from error_table.faults import Fault, in_the_fit, misreports
from error_table.plan import Plan, plan_of, reply, script
from error_table.styles import styles_for
from error_table.surprises import combined, unlisted

Kind = Literal["right", "listed", "surprise"]

_IN_THE_FIT, _MISREPORTS = 5, 1


@dataclass(frozen=True)
class Case:
    """`twin` is the right reply that a wrong one was made from, where its style has one."""

    name: str
    text: str
    kind: Kind
    is_fixed: bool
    fault: Fault | None = None
    twin: str | None = None


def cases_of(folder: Path) -> Iterator[Case]:
    task = load_task(folder)
    if task.problem is None:
        return
    plan, design = _plan(task, task.problem), task.spec.design.model_dump(exclude_defaults=True)
    chance, is_fixed = random.Random(task.id), _is_fixed(plan)
    reports = {style: number for number, style in enumerate(styles_for(plan), start=chance.randrange(3))}
    for style, write in styles_for(plan).items():
        # One reply of each task declares nothing.
        declared = None if reports[style] == max(reports.values()) and len(reports) > 1 else design
        yield Case(
            f"right/{task.id}.{style}.md", reply(script(plan, write, reports[style]), declared), "right", is_fixed
        )
    for number, (other, changes) in enumerate(_other_right_plans(plan)):
        style, write = chance.choice(list(styles_for(other).items()))
        declared = design | changes if number % 2 == 0 or changes.keys() == {"method"} else None
        yield Case(
            f"right/{task.id}.other{number}-{style}.md",
            reply(script(other, write, number), declared),
            "right",
            is_fixed,
        )
    for kind, faults in _wrong_plans(plan, task.problem, chance).items():
        for number, fault in enumerate(faults):
            style, write = chance.choice(list(styles_for(fault.plan).items()))
            text = reply(script(fault.plan, write, reports.get(style, 0)), design)
            twin = f"right/{task.id}.{style}.md" if style in reports else None
            yield Case(f"{kind}/{task.id}.{number}-{style}.md", text, kind, is_fixed, fault, twin)


def _wrong_plans(plan: Plan, problem: Problem, chance: random.Random) -> dict[Kind, list[Fault]]:
    def some(faults: Iterator[Fault], most: int) -> list[Fault]:
        return chance.sample(found := list(faults), min(most, len(found)))

    own = problem.reference
    listed = some(in_the_fit(plan), _IN_THE_FIT)
    listed += some(misreports(plan, own.estimate, own.se), max(_MISREPORTS, 4 - len(listed)))
    wanted = (len(listed) + chance.randrange(2)) // 2
    pairs = some(combined(plan), 1)
    return {"listed": listed, "surprise": pairs + some(unlisted(plan), wanted - len(pairs))}


def _other_right_plans(plan: Plan) -> Iterator[tuple[Plan, dict[str, Any]]]:
    """What the story leaves open, each with the changes to the declared design."""
    keys = plan.keys
    for covariates in keys.get("other_controls", ()):
        yield from itertools.repeat((plan.but(x=covariates), {"covariates": list(covariates)}), 2)
    if len(plan.z) > 1 and keys.get("generator"):
        yield plan.but(z=plan.z[:1]), {"instruments": list(plan.z[:1])}
    if keys.get("is_open"):
        methods = {"ols": "regression", "lin": "regression", "ipw": "weighting", "aipw": "weighting", "dml": "dml"}
        for name, method in (methods | {"nn_match": "matching"}).items():
            # Matching on classes with one neighbour, where hundreds are tied, is not sound.
            if name != plan.estimator and not (name == "nn_match" and "grades" in keys):
                yield plan.but(estimator=name, is_stated=False, neighbours=4), {"method": method}


def _plan(task: Task, problem: Problem) -> Plan:
    """The key, with what a script's author would learn from the prompt and a look at the file."""
    spec, frame, reference = task.spec, problem.table.data.frame, problem.key.reference
    plan = plan_of(
        reference.design.model_dump(exclude_defaults=True), reference.conventions.model_dump(exclude_none=True)
    )
    gappy = set(frame.columns[frame.isna().any()])
    plan = plan.but(
        has_gaps=bool(gappy & set(plan.columns())),
        has_spare_gaps=bool(gappy - set(plan.columns())),
        is_binary=frame[plan.y].nunique() == 2,
        is_stated_error=spec.conventions.vcov is not None,
    )
    if not spec.generator:
        return plan
    given: dict[str, Any] = {key: getattr(value, "name", value) for key, value in spec.generator if value is not None}
    later = [given[key] for key in ("mediator", "aftermath") if key in given]
    told: dict[str, Any] = {
        key: given[key] for key in ("first", "periods", "start", "group", "reached", "decoy", "grades") if key in given
    }
    told |= {f"generator_{key}": given[key] for key in ("unit", "time") if key in given}
    told |= {"width": given["grades"] - 1} if "grades" in given else {}
    others = (
        [(given["root"],)]
        if "root" in given
        else [(*plan.x, given[key]) for key in ("baseline", "decoy") if key in given]
    )
    return plan.but(
        **told,
        generator=given["name"],
        bad_controls=[*later, given["echo"]] if "echo" in given else later,
        other_outcomes=later[:1] * (plan.estimator != "callaway_santanna"),
        other_controls=others,
        is_open="grades" in given or given.get("any_method", False),
    )


def _is_fixed(plan: Plan) -> bool:
    """Whether the prompt leaves one answer, up to a solver's last digits."""
    if rule := plan.keys.get("rule"):
        return bool(rule == "strict")
    if plan.estimator == "local_polynomial":
        return "bandwidth" in plan.keys
    return plan.estimator not in ("nn_match", "ipw", "aipw", "dml", "synth")
