"""A track's reference solver and naive baselines, asked as a model is."""

import asyncio

from causalverify import InputError
from causalverify.verify.ask.request import Endpoint
from causalverify.verify.ask.transcript import now
from causalverify.verify.read.exchange import Call
from causalverify.verify.track_names import ANALYSIS
from causalverify.verify.tracks import find_track
from causalverify.verify.tracks.base import Baseline

PREFIX = "baseline/"


class Program:
    """It stands in for a `Provider`."""

    def __init__(self, endpoint: Endpoint, baseline: Baseline) -> None:
        self._endpoint, self._baseline = endpoint, baseline

    async def call(self, prompt: str) -> tuple[Call, str | None]:
        await asyncio.sleep(0)  # or Ctrl-C would wait for the last item
        facts = {name: getattr(self._endpoint, name) for name in ("model", "max_tokens", "temperature")}
        return Call(status="complete", asked=now(), **facts), self._baseline.reply(prompt)

    async def close(self) -> None:
        pass


def baseline_named(endpoint: Endpoint, track: str) -> Baseline | None:
    if endpoint.base_url or not endpoint.model.startswith(PREFIX):
        return None
    if track == ANALYSIS:
        raise InputError(f"{endpoint.model} answers the items of a track; name one with --track")
    known = find_track(track).baselines
    if baseline := known.get(endpoint.model.removeprefix(PREFIX)):
        return baseline
    raise InputError(f"{track} has no {endpoint.model}; choose from {', '.join(PREFIX + name for name in known)}")
