"""Say how far off a result is, where no known mistake says why."""

from causalverify.references import Analysis
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.equality import BAND_ESTIMATE, BAND_SE, Result
from causalverify.verify.score.wording import figures


def unequal(result: Result, answers: Answers) -> str:
    references = [draw.reference for draw in answers.draws]
    gaps = [
        abs(got - right.estimate) / right.yardstick for got, right in zip(result.estimates, references, strict=True)
    ]
    draw = 0 if gaps[0] > 0.05 * max(gaps) else gaps.index(max(gaps))
    got, wanted = figures(result.estimates[draw], references[draw].estimate)
    (gap,) = figures(gaps[draw])
    return (
        f"{_on(draw)}the estimate is {got} and should be {wanted}, a gap of {gap} standard errors. The task "
        "fixes the estimator, so they must be equal. No known mistake fits: check rows, controls and their coding"
    )


def outside_band(result: Result, analysis: Analysis, answers: Answers) -> str:
    draw = result.in_band(analysis).index(False)
    right = answers.fit(analysis, draw) or answers.draws[draw].reference
    if not result.is_near(draw, right):
        got, wanted = figures(result.estimates[draw], right.estimate)
        if right.se is None:
            return f"{_on(draw)}the estimate {got} is more than 2% from {wanted}"
        gap = f"{figures(abs(result.estimates[draw] - right.estimate) / right.se)[0]} standard errors"
        return f"{_on(draw)}the estimate {got} is {gap} from {wanted}, and the band ends at {BAND_ESTIMATE}"
    got, wanted = figures(result.ses[draw], right.yardstick)
    ratio = f"{figures(result.ses[draw] / right.yardstick)[0]} times {wanted}"
    return f"{_on(draw)}the standard error {got} is {ratio}, and the band is {BAND_SE[0]} to {BAND_SE[1]}"


def _on(draw: int) -> str:
    return f"on hidden draw {draw}, " if draw else ""
