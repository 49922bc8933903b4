"""Find the likeliest model for some training rows, where shorter formulas with fewer parents are likelier."""

import functools
import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from causalverify.verify.tracks.mechanisms.formulas import Formula, call, every_pattern
from causalverify.verify.tracks.mechanisms.library import MOST_PARENTS, library
from causalverify.verify.tracks.mechanisms.replay import Mechanisms, Rows

_BY_ROTE = 1e12  # the rank of a formula that only lists the patterns that were seen


class Candidate(NamedTuple):
    """`rank` is about how many formulas a search by length would try before it."""

    rank: float
    parents: frozenset[str]
    formula: Formula


def likeliest(rows: Rows, allowed: Mapping[str, Sequence[str]], roots: Collection[str] | int) -> Mechanisms | None:
    """`allowed` are each variable's possible parents. `roots` may be just their number. It tries every order."""
    known = frozenset(() if isinstance(roots, int) else roots)
    count = roots if isinstance(roots, int) else len(known)
    candidates = {name: _candidates(rows, name, others) for name, others in allowed.items() if name not in known}

    @functools.cache
    def after(placed: frozenset[str]) -> tuple[float, Mechanisms]:
        best: tuple[float, Mechanisms] = (math.inf if len(placed) < len(allowed) else 0, {})
        for name in (name for name in candidates if name not in placed):
            if len(placed) < count:
                found = after(placed | {name})
            elif own := next((each for each in candidates[name] if each.parents <= placed), None):
                cost, later = after(placed | {name})
                found = cost + math.log(own.rank), {name: own.formula, **later}
            else:
                continue
            best = found if found[0] < best[0] - 1e-9 else best
        return best

    return after(known)[1] or None


def _candidates(rows: Rows, name: str, others: Sequence[str]) -> list[Candidate]:
    """Best first. A set of parents is kept only if it beats each of its subsets."""
    found: list[Candidate] = []
    for count in range(1, min(len(others), MOST_PARENTS) + 1):
        sets = math.comb(len(others), count)
        for parents in itertools.combinations(others, count):
            if patterns := rows.patterns(name, parents):
                bound = min((each.rank for each in found if each.parents.issubset(parents)), default=math.inf)
                formula, place = _shortest(*patterns, parents, bound / sets)
                if sets * (place + 1) < bound:
                    found.append(Candidate(sets * (place + 1), frozenset(parents), formula))
    return sorted(found, key=lambda each: each.rank)


def _shortest(seen: int, true: int, parents: Sequence[str], among: float) -> tuple[Formula, float]:
    known = library(len(parents))
    if (place := known.first(seen, true, among)) is not None:
        return known.formula(place, parents), place
    pieced = known.pieced(seen, true, parents) if among > 2 * len(known.tables) and len(parents) > 3 else None
    return pieced or (by_rote(true, parents), _BY_ROTE)


def by_rote(true: int, parents: Sequence[str]) -> Formula:
    patterns = (at for at in range(every_pattern(len(parents))[1].bit_length()) if true >> at & 1)
    terms = [only_under({name: bool(at >> place & 1) for place, name in enumerate(parents)}) for at in patterns]
    never = call("xor", parents[0], parents[0])
    return call("or", *terms) if len(terms) > 1 else terms[0] if terms else never


def only_under(state: Mapping[str, bool]) -> Formula:
    literals = [name if value else call("not", name) for name, value in state.items()]
    return call("and", *literals) if len(literals) > 1 else literals[0]
