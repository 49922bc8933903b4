"""The data sets that a workflow runs on: the task's own, then hidden draws that move the estimate and its error."""

from causalverify.scenarios.draws.search import Draw, Draws, draws_of

__all__ = ["Draw", "Draws", "draws_of"]
