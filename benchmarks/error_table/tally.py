"""Run the replies through the real sandbox, and count the verdicts that are wrong."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from causalverify.verify.run import Options, verify
from causalverify.verify.verdict import Recovery, Verdict
from error_table.cases import Case, cases_of

_GOAL = 0.95  # of listed mistakes, rightly named
_GROUPS = {"right": "right", "listed": "one listed mistake", "surprise": "combined or unlisted"}


def _within(share: float) -> Callable[[Recovery], bool]:
    return lambda each: (
        abs((each.estimate or 0) - (each.reference_estimate or 0)) <= share * abs(each.reference_estimate or 0)
    )


_RULES: dict[str, Callable[[Recovery], bool]] = {
    "causalverify": lambda each: bool(each.passed),
    "within 50%": _within(0.5),
    "within 5%": _within(0.05),
    "band, one data set": lambda each: each.draws[0].within_band,
}


@dataclass(frozen=True)
class Judged:
    case: Case
    verdict: Verdict

    @property
    def is_misjudged(self) -> bool:
        """A right reply has to pass every layer that it gives something to judge."""
        if self.case.kind != "right":
            return bool(self.verdict.recovery.passed)
        return not all(layer.passed or layer.cause == "undeclared" for layer in self.verdict.layers.values())

    @property
    def is_named(self) -> bool:
        """Every planted cause, and no code whose numbers differ."""
        fault, named = self.case.fault, set(self.verdict.recovery.diagnosis)
        return fault is not None and bool(named) and set(fault.codes) <= named and not self.is_misnamed

    @property
    def is_misnamed(self) -> bool:
        fault = self.case.fault
        return fault is not None and not set(self.verdict.recovery.diagnosis) <= {*fault.codes, *fault.same}


@dataclass(frozen=True)
class Tally:
    """`harmless` are wrong replies that report just what their right twins do, and `broken` those that do not run."""

    judged: list[Judged]
    harmless: list[Judged]
    broken: list[Judged]

    @property
    def meets_goals(self) -> bool:
        listed = self._group("listed")
        is_sound = not self.broken and not any(each.is_misjudged and each.case.is_fixed for each in self.judged)
        return is_sound and sum(each.is_named for each in listed) >= _GOAL * len(listed)

    def table(self) -> Iterator[str]:
        yield f"| the estimator is | scripts | count | {' | '.join(_RULES)} |"
        yield "|---|---|" + "--:|" * (1 + len(_RULES))
        for is_fixed, label in ((True, "fixed"), (False, "open or random")):
            for kind, name in _GROUPS.items():
                if found := [each.verdict.recovery for each in self._group(kind) if each.case.is_fixed == is_fixed]:
                    accepted = (_share(sum(map(rule, found)), len(found)) for rule in _RULES.values())
                    yield f"| {label} | {name} | {len(found)} | {' | '.join(accepted)} |"
        yield (
            "\n| scripts | count | cause named | in part or not at all | a cause that was not planted "
            "|\n|---|--:|--:|--:|--:|"
        )
        for kind in ("listed", "surprise"):
            group = self._group(kind)
            named, misnamed = sum(each.is_named for each in group), sum(each.is_misnamed for each in group)
            shares = (_share(count, len(group)) for count in (named, len(group) - named - misnamed, misnamed))
            yield f"| {_GROUPS[kind]} | {len(group)} | {' | '.join(shares)} |"
        yield f"\nLeft out, as the mistake changed no number: {len(self.harmless)}. Did not run: {len(self.broken)}."

    def remarks(self) -> Iterator[str]:
        for each in self.broken:
            yield f"did not run: {each.case.name}: {each.verdict.recovery.reason}; {each.verdict.implementation.reason}"
        for each in self.judged:
            unnamed = each.case.kind == "listed" and not each.is_named
            if what := "misjudged" if each.is_misjudged else "misnamed" if each.is_misnamed else "unnamed" * unnamed:
                layers = [layer.reason for layer in each.verdict.layers.values() if layer.passed is False]
                planted = f" [{each.case.fault.name}]" if each.case.fault else ""
                found = f"{list(each.verdict.recovery.diagnosis)} {'; '.join(layers) or each.verdict.recovery.reason}"
                yield f"{what}, {'fixed' if each.case.is_fixed else 'open'}: {each.case.name}{planted}: {found}"

    def _group(self, kind: str) -> list[Judged]:
        return [each for each in self.judged if each.case.kind == kind]


def measure(
    tasks: Iterable[Path], folder: Path, progress: Callable[[int, int], None] = lambda done, total: None
) -> Tally:
    """The replies and their run are kept in `folder`, and a second call runs only what has changed."""
    cases = {case.name: case for task in tasks for case in cases_of(task)}
    for stale in (folder / "replies").glob("*/*.md"):
        stale.unlink()
    for name, case in cases.items():
        (folder / "replies" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "replies" / name).write_text(case.text)
    summary = verify(folder / "replies", Options(out=folder / "run"), progress)
    verdicts = {verdict.workflow: verdict for verdict in summary.folder.verdicts()}
    tally = Tally([], [], [])
    for name, case in cases.items():
        draws = verdicts[name].recovery.draws
        if not verdicts[name].implementation.passed or any(draw.estimate is None for draw in draws) or not draws:
            tally.broken.append(Judged(case, verdicts[name]))
        else:
            is_harmless = case.twin is not None and _is_same(verdicts[name], verdicts[case.twin])
            (tally.harmless if is_harmless else tally.judged).append(Judged(case, verdicts[name]))
    return tally


def _is_same(first: Verdict, second: Verdict) -> bool:
    ours, theirs = (
        [f"{number or 0:.9g}" for draw in each.recovery.draws for number in (draw.estimate, draw.se)]
        for each in (first, second)
    )
    return ours == theirs


def _share(count: int, total: int) -> str:
    return f"{count} ({count / max(total, 1):.1%})"
