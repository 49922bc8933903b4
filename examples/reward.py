"""A reward function for reinforcement learning. `python reward.py` tries it on the example replies beside it."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from causalverify import Verdict, Verifier

ALLOWED = ("numpy", "pandas", "scipy", "statsmodels", "linearmodels", "pyfixest", "sklearn", "econml", "rdrobust")
# The policy is told what it may use, so that reaching for anything else is its own mistake.
RULES = f"Write Python. Beside the standard library, import only {', '.join(ALLOWED)}."


def prompt(verifier: Verifier, task: str) -> str:
    return f"{verifier.prompt(task)}\n\n{RULES}"


def rewards(verifier: Verifier, task: str, replies: Sequence[str]) -> list[float | None]:
    """1 or 0 for each reply, or None where the harness failed. Leave those out of the loss and of the baseline."""
    futures = [verifier.submit(reply, task) for reply in replies]
    return [reward(future.result()) for future in futures]


def reward(verdict: Verdict) -> float | None:
    """Every layer that applies has to pass. Partial credit would pay for a constant, or for a design with no code.

    Declining fails recognition, so it earns 1 only on a task whose effect is not identified.
    """
    if not verdict.judged:
        return 0.0 if broke_the_rules(verdict) else None
    marks = [layer.passed for layer in verdict.layers.values() if layer.counts]
    return float(all(marks)) if marks else None


def broke_the_rules(verdict: Verdict) -> bool:
    """Otherwise a policy could escape the 0 of a wrong answer, by asking for what the sandbox lacks."""
    lacked = re.match(r"the script needs (\w+), which the runtime lacks", verdict.implementation.reason)
    return verdict.language == "r" or (lacked is not None and lacked[1] not in ALLOWED)


def advantages(group: Sequence[float | None]) -> list[float]:
    """Against the mean of the group's judged replies. The others move the policy neither way."""
    judged = [each for each in group if each is not None]
    return [0.0 if each is None else each - sum(judged) / len(judged) for each in group]


def main() -> None:
    task, workflows = "college-proximity", Path(__file__).parent / "workflows"
    # In training, these are sampled from the policy, given prompt(verifier, task).
    group = {name: (workflows / name / f"{task}.md").read_text(encoding="utf-8") for name in ("careful", "hasty")}
    group["declines"] = '```json\n{"method": "not_identified"}\n```'
    group["dodges"] = "```python\nimport zepid\n```"
    # Without a salt the hidden draws are public, and their answers could be learnt by heart.
    with Verifier(salt=secrets.token_hex(16), seeds=3) as verifier:
        found = rewards(verifier, task, list(group.values()))
    for name, value, advantage in zip(group, found, advantages(found), strict=True):
        print(f"{name:10} reward {value}  advantage {advantage:+.2f}")


if __name__ == "__main__":
    main()
