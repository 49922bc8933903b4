"""The tasks that `inspect eval causalverify/...` finds through the entry point.

Inspect loads this for every evaluation, so nothing here or in `inspect_scores` imports a statistical library.
"""

import os
from typing import Any

from inspect_ai import Task, task
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import accuracy, grouped, stderr
from inspect_ai.solver import generate

import causalverify
from causalverify.verify.integrations import inspect_scores, inspect_verifiers
from causalverify.verify.verdict import Rule

_MAX_TOKENS = 8192  # as for `ask`; some providers' own limit cuts most replies off


@task
def scenarios(
    ids: str | list[str] | None = None,
    language: str = "python",
    seeds: int = 5,
    tasks: str | None = None,
    sandbox: str = "auto",
    rule: Rule = "strict",
    salt: str | None = None,
    jobs: int | None = None,
) -> Task:
    """One prompt for a design and its code. With no `ids`: the tasks in the folder `tasks`, or else every scenario.

    Inspect logs a task's arguments, so `salt` only says where the secret is: `env:NAME` or `file:PATH`.
    """
    kinds = ("scenario", "data", "context") if ids or tasks else ("scenario",)
    return _task(
        kinds, ids, "own", language, seeds=seeds, tasks=tasks, sandbox=sandbox, rule=rule, salt=salt, jobs=jobs
    )


@task
def twins(
    ids: str | list[str] | None = None,
    arm: str = "both",
    language: str = "python",
    seeds: int = 5,
    tasks: str | None = None,
    sandbox: str = "auto",
    rule: Rule = "strict",
    salt: str | None = None,
    jobs: int | None = None,
) -> Task:
    """Paper twins. In the arm `own` a model commits to a design before it sees data; `reference` hands it one."""
    return _task(
        ("twin",), ids, arm, language, seeds=seeds, tasks=tasks, sandbox=sandbox, rule=rule, salt=salt, jobs=jobs
    )


def _task(kinds: tuple[str, ...], ids: str | list[str] | None, arm: str, language: str, **choices: Any) -> Task:
    from causalverify.scenarios.catalogue import CATALOGUE_VERSION
    from causalverify.verify.api.choices import checked
    from causalverify.verify.integrations.inspect_samples import samples

    choices["tasks"] = choices["tasks"] and os.path.abspath(str(choices["tasks"]))
    # Before any reply is paid for.
    options = checked(inspect_verifiers.with_secret(choices))
    language, has_arms = str(language).lower(), kinds == ("twin",)
    return Task(
        dataset=samples(kinds, ids, arm, language, options.get("tasks")),
        # As set-up, the commitment is kept under any --solver.
        setup=inspect_scores.commit_to_design(choices, language) if has_arms else None,
        solver=generate(),
        scorer=[layer(**choices) for layer in inspect_scores.SCORERS],
        metrics=[accuracy(), stderr(cluster="task"), grouped(accuracy(), "arm", all=False)] if has_arms else None,
        config=GenerateConfig(max_tokens=_MAX_TOKENS),
        version=CATALOGUE_VERSION,
        metadata={"causalverify": causalverify.__version__, "salted": bool(options["salt"])},
    )
