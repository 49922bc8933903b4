"""The second layer: does the declared design mean what the reference, or one of its alternatives, does?"""

from causalverify.verify.score.design.layer import JudgedDesign, score_design, score_design_by_name

__all__ = ["JudgedDesign", "score_design", "score_design_by_name"]
