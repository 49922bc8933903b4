"""Score the four layers, each alone. Nothing here runs a script or touches a file."""

from causalverify.verify.score.answers import Answers
from causalverify.verify.score.layers import Scorer

__all__ = ["Answers", "Scorer"]
