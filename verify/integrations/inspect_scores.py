"""A pair's first stage as Inspect's solver, and each layer as one of its scorers."""

import logging
import weakref
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from inspect_ai.model import ChatMessageUser, ModelOutput
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

import causalverify
from causalverify.verify.integrations.inspect_verifiers import verifier
from causalverify.verify.verdict import LAYERS, OWN_DESIGN, Verdict

_DESIGN_REPLY = "causalverify:design_reply"  # the importer of logs looks for this key
# The four scorers share one verdict. It is not in the sample's store, where `inspect score` would find an old one.
_verdicts: weakref.WeakKeyDictionary[TaskState, tuple[object, Verdict]] = weakref.WeakKeyDictionary()


@solver
def commit_to_design(choices: dict[str, Any], language: Any = "python") -> Solver:
    """Ask for the design, and leave the prompt for its code. As in `ask`, that starts a conversation of its own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if state.metadata["arm"] != OWN_DESIGN:
            return state
        state = await generate(state)
        reply = _reply(state.output)
        state.store.set(_DESIGN_REPLY, asdict(reply))
        state.output = ModelOutput(model=state.output.model)  # so that a limit cannot pass it off as the code
        if reply.status == "provider_error":
            state.completed = True
            return state
        prompt = await verifier(choices).aprompt(state.metadata["task"], design_reply=reply, language=language)
        state.messages = [*(each for each in state.messages if each.role == "system"), ChatMessageUser(content=prompt)]
        return state

    return solve


def _scorer_of(name: str) -> Callable[..., Scorer]:
    """Its arguments are a verifier's options, which `inspect score` gives by name."""

    @scorer(name=name, metrics=[accuracy(), stderr()])
    def of_layer(**choices: Any) -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            verdict = await _verdict(state, choices)
            layer, metadata = verdict.layers[name], {"verdict": verdict.model_dump(mode="json")}
            if not layer.counts:
                return Score.unscored(reason=layer.cause, explanation=layer.reason, metadata=metadata)
            value = CORRECT if layer.passed else INCORRECT
            return Score(value=value, reason=layer.cause, explanation=layer.reason, metadata=metadata)

        return score

    return of_layer


async def _verdict(state: TaskState, choices: dict[str, Any]) -> Verdict:
    reply, stored = _reply(state.output), state.store.get(_DESIGN_REPLY)
    first, key = causalverify.Reply(**stored) if stored else None, (choices, reply, stored)
    if (kept := _verdicts.get(state)) and kept[0] == key:
        return kept[1]
    task, arm = state.metadata["task"], state.metadata["arm"]
    verdict = await verifier(choices).averify(reply, task, arm=arm, design_reply=first)
    verdict = verdict.model_copy(update={"model": str(state.model), "workflow": f"{state.model}/{state.sample_id}.md"})
    # Inspect shows rates alone, which would hide that a sandbox never started.
    if gap := next((layer.reason for layer in verdict.layers.values() if layer.cause == "harness"), None):
        logging.getLogger(__name__).warning("%s is left out of some rates: %s", state.sample_id, gap)
    _verdicts[state] = key, verdict
    return verdict


def _reply(output: ModelOutput) -> "causalverify.Reply":
    from causalverify.verify.ask.delivery import delivered

    facts, text = delivered(output)
    return causalverify.Reply("" if facts["status"] == "provider_error" else text, **facts)


SCORERS = [_scorer_of(name) for name in LAYERS]
