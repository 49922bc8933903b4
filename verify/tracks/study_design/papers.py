"""A text-only context, such as a real paper's, as an item that asks for the first part alone."""

import functools
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from causalverify.references import Design
from causalverify.scenarios.prompt import story_of
from causalverify.scenarios.spec import TaskSpec
from causalverify.scenarios.task import task_of
from causalverify.verify.read.declaration import Declaration, declaration_in
from causalverify.verify.score.design import score_design_by_name
from causalverify.verify.score.unstated import unstated_in
from causalverify.verify.store.manifest import Trait
from causalverify.verify.tracks.answers import Answer
from causalverify.verify.tracks.base import Invalid, Item, fails, passes, scored
from causalverify.verify.tracks.study_design.identification import DECLINE, METHOD_REQUEST, closing, marks_of
from causalverify.verify.tracks.study_design.menus import standard_menu
from causalverify.verify.verdict import Mark, Score

_MENUS = ("assumption", "check")
_ROLES = ("treatment", "instruments", "running", "cutoff", "treated_side", "cohort", "event_time", "mediator")
_GROUPS = (
    'Say who is treated and who is compared, with column names or expressions of them. "treatment" is what marks, or '
    "measures, the treatment in a row. If a group is treated from some date, it marks that group's rows after the "
    "date, as the product a:b of two columns may. If the comparison is between values of other columns, add "
    '"instruments", a list, or "running", "cutoff" and "treated_side" (above or below).'
)
_FORM = {"method": "<a name>", "treatment": "<a column or an expression>"} | dict.fromkeys(_MENUS, "<a letter>")


class Paper(Item):
    """`designs` are those that its task accepts, with the reference first."""

    kind: Literal["context"] = "context"
    domain: str = ""
    setting: str
    designs: Annotated[tuple[Design, ...], Field(min_length=1)]
    allowed: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    is_fuzzy: bool = False

    def prompt(self) -> str:
        menus = (standard_menu(key, self.designs[0].method).asked((self.id, key)) for key in _MENUS)
        asked = ["Design a study of the effect.", METHOD_REQUEST, _GROUPS, *menus, closing(_FORM, ["identification"])]
        return "\n\n".join([self.setting, *asked])

    def answer(self, reply: str) -> Answer:
        return Answer(reply, _FORM)

    def score(self, answer: Answer) -> Score:
        later = {key: functools.partial(self._choice, answer, key) for key in _MENUS}
        later = {"groups": functools.partial(self._groups, answer), **later}
        checks = {name: check if name in self.checks() else None for name, check in later.items()}
        return scored(marks_of(answer, self.designs, checks, ["identification"]))

    def checks(self) -> tuple[str, ...]:
        method = self.designs[0].method
        menus = (key for key in _MENUS if standard_menu(key, method).right)
        has_groups = method != DECLINE and any(any(design.texts()) for design in self.designs)
        return "strategy", *["groups"] * has_groups, *menus, "reasons"

    def traits(self) -> dict[str, Trait]:
        return {"method": self.designs[0].method, "domain": self.domain}

    def _choice(self, answer: Answer, key: str) -> Mark:
        # A threshold that only shifts the treatment is an instrument too.
        methods = [*(design.method for design in self.designs), *["iv"] * self.is_fuzzy]
        also = tuple(filter(None, (standard_menu(key, method).right for method in methods)))
        return standard_menu(key, methods[0]).mark(answer[key], (self.id, key), also)

    def _groups(self, answer: Answer) -> Mark:
        """As the design layer would, had the reply every other role right."""
        given = {role: answer.get(role) for role in _ROLES}
        declared = declaration_in([given | {"method": "any"}])
        if not declared or not any(given.values()):
            raise Invalid("missing_field", 'the answer has no "treatment"')
        roles = {role: getattr(declared.design, role) for role in _ROLES}
        layers = [
            score_design_by_name(
                Declaration(design.but(**roles), declared.unreadable),
                self.designs,
                self.allowed,
                self.columns,
                is_fuzzy=self.is_fuzzy,
            )
            for design in self.designs
        ]
        if any(layer.passed for layer in layers):
            return passes("its treated and comparison groups are the key's")
        return fails("wrong_groups", layers[0].reason)


def paper_of(name: str, folder: Path, spec: TaskSpec) -> Paper | None:
    if spec.kind != "context" or "method" in unstated_in(spec):
        return None
    return Paper(
        id="design-" + re.sub(r"[^\w-]", "-", name)[:110],
        domain=spec.domain or "",
        setting=story_of(spec),
        designs=task_of(spec, folder).designs,
        allowed=(*spec.allow.covariates, *spec.design.covariates),
        columns=tuple(spec.columns),
        is_fuzzy=bool(spec.conventions.fuzzy),
    )
