"""The right answers: designs, canonical estimators, their accepted conventions and known mistakes. No I/O."""

from causalverify.references.analysis import Analysis, Fit
from causalverify.references.conventions import Conventions
from causalverify.references.data import Data
from causalverify.references.design import Design, DesignError, TooLargeError
from causalverify.references.estimators import canonical, fit

__all__ = ["Analysis", "Conventions", "Data", "Design", "DesignError", "Fit", "TooLargeError", "canonical", "fit"]
