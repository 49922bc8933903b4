"""Add to a script's runs what its recorded fits and its output show."""

from collections.abc import Sequence

from causalverify.sandbox.job import Outcome
from causalverify.verify.read.headline.picking import fit_behind, headline_of
from causalverify.verify.read.headline.record import Headline, read_record
from causalverify.verify.read.observation import Run
from causalverify.verify.read.result import Reported
from causalverify.verify.score import Answers


def with_headline(
    script: str, outcomes: Sequence[Outcome], runs: Sequence[Run], answers: Answers, *, extract: bool
) -> tuple[tuple[Run, ...], Headline]:
    """A result that the script reports itself always counts, and so does a malformed result.json."""
    clean = outcomes[: max(1, next((n for n, each in enumerate(outcomes) if each.status != "ok"), len(outcomes)))]
    records = [read_record(each.record) for each in clean]
    own, search = outcomes[0], answers.search(script)
    has_result_file = own.result is not None and not runs[0].reported.holds_other_things
    if not extract or runs[0].reported.estimate is not None or has_result_file:
        reported = [run.reported for run in runs[: len(clean)]]
        estimates, ses = tuple(each.estimate for each in reported), tuple(each.se for each in reported)
        return tuple(runs), fit_behind(estimates, ses, records, search)
    headline = headline_of(script, [_text(each.stdout) for each in clean], records, search)
    if not headline.estimates and own.status == "ok" and own.stderr:  # R's `message` and Python's logging write there
        outputs = [_text(each.stdout + b"\n" + each.stderr) for each in clean]
        headline = both if (both := headline_of(script, outputs, records, search)).estimates else headline
    picked = [
        run.model_copy(
            update={"reported": Reported(estimate=estimate, se=headline.ses[draw] if headline.ses else None)}
        )
        for draw, (run, estimate) in enumerate(zip(runs, headline.estimates, strict=False))
    ]
    return (*picked, *runs[len(picked) :]), headline


def _text(output: bytes) -> str:
    return output.decode(errors="replace")
