"""A task's answer key, and the analyses that it accepts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from causalverify.references.analysis import Analysis
from causalverify.references.data import Data
from causalverify.references.estimators import estimator_of


@dataclass(frozen=True)
class Key:
    """`allowed` are harmless extra controls. Without `fixes_vcov`, the prompt leaves the standard error's kind open."""

    reference: Analysis
    alternatives: Mapping[str, Analysis] = field(default_factory=dict)
    allowed: tuple[str, ...] = ()
    fixes_vcov: bool = True

    def stated(self) -> dict[str, Analysis]:
        """By the name that a reason gives each."""
        others = {f"the alternative {name!r}": analysis for name, analysis in self.alternatives.items()}
        return {"the reference": self.reference, **others}

    def columns(self, data: Data) -> frozenset[str]:
        """Every column that some right analysis may read."""
        texts = [text for analysis in self.stated().values() for _, text in analysis.design.texts()]
        return frozenset().union(*map(data.columns_in, [*texts, *self.allowed]))


def equally_right(analysis: Analysis, restated_outcomes: Sequence[str]) -> Iterator[Analysis]:
    """The analysis itself, then its variants under the choices that a prompt leaves open."""
    for each in (analysis, *(analysis.but(outcome=text) for text in restated_outcomes)):
        yield each
        yield from estimator_of(each).open_choices(each)
