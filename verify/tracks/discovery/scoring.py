"""An episode's marks, and its metrics in seven families."""

import statistics
from collections import Counter
from collections.abc import Mapping

from causalverify.verify.tracks.base import Invalid, fails, passes, scored
from causalverify.verify.tracks.discovery.blame import MISREAD, OF_DESIGN, Evidence
from causalverify.verify.tracks.discovery.episode import Episode
from causalverify.verify.tracks.discovery.system import OUTCOME
from causalverify.verify.verdict import Mark, Score

CHARGES = (*OF_DESIGN, MISREAD)

_WORTH_SPENDING = 0.25  # of the budget


def score_episode(episode: Episode, checks: tuple[str, ...], fault: Invalid | None = None) -> Score:
    """`fault` is why its script ended badly. That does no harm once it has submitted."""
    evidence = Evidence(episode.system, episode.rules.smallest_effect, episode.data)
    states = {name: evidence.state(name) for name in episode.system.candidates}
    values = _cost(episode) | _design(states) | {"steps": len(episode.steps), "refused": episode.refusals}
    if (said := episode.effects) is None:
        own = episode.fault()
        is_ended_by_rule = episode.is_over or ": lab.Refused: " in str(fault)
        return scored(dict.fromkeys(checks, (own if is_ended_by_rule else fault or own).mark), values)
    true = episode.system.effects
    marks = {"effects": _effects_mark(said, true, episode.rules.tolerance)}
    values |= _effects(said, true)
    if "parents" in checks:
        wrong = {
            name: MISREAD if state == "resolved" else state
            for name, state in states.items()
            if (name in said) != (name in true)
        }
        marks = {"parents": _parents_mark(wrong, true), **marks}
        values |= _structure(said, true) | _inference(states, wrong) | _stopping(episode, evidence, wrong)
    return scored(marks, {name: round(value, 6) for name, value in values.items()})


def _parents_mark(wrong: Mapping[str, str], true: Mapping[str, float]) -> Mark:
    if not wrong:
        return passes(f"it names just the parents, {', '.join(sorted(true)) or 'none'}")
    faults = (
        f"{name} is {'missed' if name in true else 'no parent'} ({why.replace('_', ' ')})"
        for name, why in wrong.items()
    )
    return fails(min(wrong.values(), key=CHARGES.index), "; ".join(faults))


def _effects_mark(said: Mapping[str, float], true: Mapping[str, float], tolerance: float) -> Mark:
    pairs = {name: (said.get(name, 0), true.get(name, 0)) for name in sorted({*said, *true})}
    if not (off := {name: pair for name, pair in pairs.items() if round(abs(pair[0] - pair[1]), 9) > tolerance}):
        return passes(f"every direct effect is within {tolerance:g} of the true one")
    code = "wrong_sign" if any(a * b < 0 for a, b in off.values()) else "wrong_size"
    code = code if all(a and b for a, b in off.values()) else "wrong_parents"
    return fails(code, "; ".join(f"{name}: {a:g}, not {b:g}" for name, (a, b) in off.items()))


def _structure(said: Mapping[str, float], true: Mapping[str, float]) -> dict[str, float]:
    both = len(said.keys() & true.keys())
    return {
        "precision": both / len(said) if said else float(not true),
        "recall": both / len(true) if true else 1,
        "f1": 2 * both / (len(said) + len(true)) if said or true else 1,
    }


def _effects(said: Mapping[str, float], true: Mapping[str, float]) -> dict[str, float]:
    if not true:
        return {}
    return {
        "effect_error": statistics.fmean(abs(said.get(name, 0) - effect) for name, effect in true.items()),
        "right_signs": statistics.fmean(said.get(name, 0) * effect > 0 for name, effect in true.items()),
    }


def _cost(episode: Episode) -> dict[str, float]:
    own, budget = episode.data[episode.given :], episode.rules.budget
    found = {"spent": episode.spent, "rows": sum(len(each.columns[OUTCOME]) for each in own)}
    return (
        found
        | {"experiments": sum(bool(each.varied) for each in own)}
        | ({"budget_used": episode.spent / budget} if budget else {})
    )


def _design(states: Mapping[str, str]) -> dict[str, float]:
    def beyond(count: int) -> float:
        return statistics.fmean(state not in OF_DESIGN[:count] for state in states.values())

    return {"tested": beyond(1), "controlled": beyond(2), "powered": beyond(3), "resolved": beyond(4)}


def _inference(states: Mapping[str, str], wrong: Mapping[str, str]) -> dict[str, float]:
    resolved, counts = [name for name, state in states.items() if state == "resolved"], Counter(wrong.values())
    found: dict[str, float] = {f"edges_{charge}": counts[charge] for charge in CHARGES}
    return found | ({"read_right": 1 - counts[MISREAD] / len(resolved)} if resolved else {})


def _stopping(episode: Episode, evidence: Evidence, wrong: Mapping[str, str]) -> dict[str, float]:
    if not (budget := episode.rules.budget):
        return {}
    could_go_on = budget - episode.spent >= _WORTH_SPENDING * budget
    enough = evidence.spent_until_resolved()
    return {
        "stopped_early": float(could_go_on and any(charge != MISREAD for charge in wrong.values())),
        "spent_after_resolved": 0 if enough is None else (episode.spent - enough) / budget,
    }
