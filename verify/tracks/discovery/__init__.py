"""Discovery by experiment, after Causal-Discovery-Bench (arXiv 2611.09934)."""

from causalverify.verify.tracks.base import Track
from causalverify.verify.tracks.discovery.baselines import BASELINES
from causalverify.verify.tracks.discovery.generator import Settings
from causalverify.verify.tracks.discovery.items import Quest
from causalverify.verify.tracks.discovery.tables import tables

TRACK = Track(
    name="discovery",
    kinds={"tools": Quest, "script": Quest},
    shipped=Settings().items,
    tables=tables,
    baselines=BASELINES,
    recipe=Settings,
)
