"""Replaying mechanisms, after ReplaySCM (arXiv 2605.08197)."""

from causalverify.verify.tracks.base import Track
from causalverify.verify.tracks.mechanisms.alternatives import Alternative
from causalverify.verify.tracks.mechanisms.baselines import BASELINES
from causalverify.verify.tracks.mechanisms.generator import Settings
from causalverify.verify.tracks.mechanisms.items import KINDS, Puzzle
from causalverify.verify.tracks.mechanisms.tables import tables

TRACK = Track(
    name="mechanisms",
    kinds={kind: Alternative if kind == "alternative" else Puzzle for kind in KINDS},
    shipped=Settings().items,
    tables=tables,
    baselines=BASELINES,
    recipe=Settings,
)
