"""The reference solver and two baselines. They see the prompt's training worlds, and nothing else."""

import json
import re

from causalverify.verify.tracks.base import Baseline
from causalverify.verify.tracks.mechanisms.alternatives import alternative_to
from causalverify.verify.tracks.mechanisms.formulas import parse, text_of
from causalverify.verify.tracks.mechanisms.items import KINDS
from causalverify.verify.tracks.mechanisms.replay import Mechanisms, Rows, World, in_order
from causalverify.verify.tracks.mechanisms.search import by_rote, likeliest


class _Prompt:
    def __init__(self, text: str) -> None:
        def after(start: str) -> str:
            return "".join(re.findall(rf"^{start} (.*)\.$", text, re.MULTILINE))

        self.variables, self.roots = after("The columns are").split(), after("The roots are").split()
        self.count = len(self.roots) or int(re.findall(r"(\d+) of them are roots", text)[0])
        self.blocks = [each.split() for each in after("Parents [^:]*:").split("<") if each]
        self.formulas = dict(re.findall(r"^(\w+) = (.*)$", text, re.MULTILINE))
        found = re.findall(r"^World \d+\. Set: (.*)((?:\n[01 ]+)+)", text, re.MULTILINE)
        worlds = [World(tuple(targets.split()), tuple(rows.replace(" ", "").split())) for targets, rows in found]
        self.rows = Rows(self.variables, worlds)

    def allowed(self) -> dict[str, list[str]]:
        block = {name: place for place, names in enumerate(self.blocks or [self.variables]) for name in names}
        return {name: [each for each in block if each != name and block[each] <= block[name]] for name in block}

    def some_order(self) -> list[str]:
        told = [name for block in self.blocks for name in block] or self.variables
        return [*self.roots, *(name for name in told if name not in self.roots)]

    def reply(self, mechanisms: Mechanisms) -> str:
        roots = {} if self.roots else {"roots": [name for name in self.variables if name not in mechanisms]}
        return json.dumps(roots | {"mechanisms": {name: text_of(each) for name, each in mechanisms.items()}})


def _search(text: str) -> str:
    prompt = _Prompt(text)
    if not prompt.formulas:
        found = likeliest(prompt.rows, prompt.allowed(), prompt.roots or prompt.count)
        return prompt.reply(found) if found else _rote(text)
    shown = in_order({name: parse(each, prompt.variables) for name, each in prompt.formulas.items()})
    order = prompt.some_order() if len(prompt.blocks) == len(prompt.variables) else [*prompt.roots, *shown]
    return json.dumps(alternative_to(shown, order, prompt.rows))


def _rote(text: str) -> str:
    """Each variable is 1 just where it was seen to be, given all that come before it."""
    prompt = _Prompt(text)
    order = prompt.some_order()
    seen = {name: (prompt.rows.patterns(name, order[:at]) or (0, 0), order[:at]) for at, name in enumerate(order)}
    return prompt.reply({name: by_rote(seen[name][0][1], seen[name][1]) for name in order[prompt.count :]})


def _copy(text: str) -> str:
    prompt = _Prompt(text)
    order = prompt.some_order()
    return prompt.reply(dict.fromkeys(order[prompt.count :], order[0]))


BASELINES = {
    "reference": Baseline(_search, KINDS),
    "lookup-table": Baseline(_rote, ("ordered",)),
    "copy-a-root": Baseline(_copy, ("ordered",)),
}
