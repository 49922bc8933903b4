"""What an agent's own experiments showed of each variable, and so whose fault a wrong edge is."""

import math
from collections.abc import Sequence
from typing import Literal

from scipy import special

from causalverify.verify.tracks.discovery.system import OUTCOME, System
from causalverify.verify.tracks.discovery.tools import POWERED, Data, Estimate, least_squares

State = Literal["never_tested", "uncontrolled", "underpowered", "unresolved", "resolved"]
OF_DESIGN = ("never_tested", "uncontrolled", "underpowered", "unresolved")
MISREAD = "misread"  # a wrong edge whose state is resolved

_LEAST_FREEDOM = 4  # with less, a standard error that is small by chance would outweigh all other tests


class Evidence:
    def __init__(self, system: System, smallest_effect: float, data: Sequence[Data]) -> None:
        self._system, self._smallest = system, smallest_effect
        self._tests: dict[str, list[tuple[int, Estimate | None]]] = {name: [] for name in system.candidates}
        self._varied = {name for each in data for name in each.varied}
        self._spent = [each.spent for each in data]
        for number, each in enumerate(data):
            found = least_squares([each], OUTCOME, each.varied) if each.varied else None
            for name in each.varied:
                if system.acts_only_directly(name, (*each.varied, *each.held)):
                    self._tests[name].append((number, found[name] if found else None))

    def state(self, name: str, until: float = math.inf) -> State:
        """Resolved means that its controlled tests, pooled, point clearly to the truth."""
        if not (tests := [each for number, each in self._tests[name] if number <= until]):
            return "uncontrolled" if name in self._varied else "never_tested"
        if not (estimates := [each for each in tests if each and each.se and each.freedom >= _LEAST_FREEDOM]):
            return "underpowered"
        precision = math.fsum(each.se**-2 for each in estimates)
        value, se = math.fsum(each.value / each.se**2 for each in estimates) / precision, precision**-0.5
        margin = se * float(special.stdtrit(sum(each.freedom for each in estimates), 0.975))
        if effect := self._system.effects.get(name):
            is_clear = value * math.copysign(1, effect) > max(margin, self._smallest / 2)
        else:
            is_clear = abs(value) < min(self._smallest - margin, self._smallest / 2)
        return "resolved" if is_clear else "underpowered" if POWERED * se > self._smallest else "unresolved"

    def spent_until_resolved(self) -> float | None:
        """None if some variable never was."""
        clear = (
            at for at in range(len(self._spent)) if all(self.state(name, at) == "resolved" for name in self._tests)
        )
        return next((self._spent[at] for at in clear), None)
