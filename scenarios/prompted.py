"""The conventions that a prompt fixes in words."""

import re

from causalverify.references import Analysis
from causalverify.scenarios.spec import (
    TaskSpec,
)

_RULES_OUT_CORRECTION = re.compile(
    r"\b(no|not|without)\b[^.;]{0,30}\b(correct|adjust)\w*[^.;]{0,20}\b(bias|curvature)"
    r"|\b(no|not|without)\b[^.;]{0,20}\b(bias|curvature)[ -](correct|adjust)"
    r"|\b(conventional|plain|uncorrected)\b[^.;]{0,30}\bestimate",
    re.IGNORECASE,
)


_INCLUDES_EDGES = re.compile(
    r"(\d|\b(ends?|endpoints|edges|bounds|limits|window|range|interval)\b)[^.;]{0,30}\binclusive\b"
    r"(?![ -]+(?!of\b|and\b|on\b|at\b|with\b)[a-z])"
    r"|\binclusive (of (both|the|its)\b|ends?|endpoints|edges|bounds|limits|window|range|interval)"
    r"|\b(ends?|endpoints|edges|bounds|limits) included\b"
    r"|\bincluding (both|the) (ends?|endpoints|edges|bounds|limits)\b"
    r"|\b(at most|no more than|no further than) [\d.]+[^.;]{0,30}\b(from|away|either side|each side)\b",
    re.IGNORECASE,
)


def as_prompted(analysis: Analysis, spec: TaskSpec) -> Analysis:
    """A prompt can fix two conventions of a discontinuity in words, with or without their keys."""
    if analysis.conventions.estimator != "local_polynomial":
        return analysis
    for key, value, words in (
        ("inference", "conventional", _RULES_OUT_CORRECTION),
        ("edges", "included", _INCLUDES_EDGES),
    ):
        if getattr(analysis.conventions, key) is None and words.search(f"{spec.question} {spec.context}"):
            analysis = analysis.but(**{key: value})
    return analysis
