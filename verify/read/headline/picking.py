"""Pick a script's headline on the task's own data, and read that same number on every draw."""

from collections.abc import Sequence

from causalverify.verify.read.headline import words
from causalverify.verify.read.headline.errors import Errors
from causalverify.verify.read.headline.mentions import Mention, Printout
from causalverify.verify.read.headline.printed import Number
from causalverify.verify.read.headline.record import Fitted, Headline
from causalverify.verify.read.headline.rules import choose, distinct
from causalverify.verify.read.headline.source import Source
from causalverify.verify.read.headline.terms import Coefficient, Series, Terms
from causalverify.verify.read.headline.variables import Search
from causalverify.verify.verdict import Candidate, Extraction

_MOST_LISTED = 12


def headline_of(script: str, outputs: Sequence[str], records: Sequence[Sequence[Fitted]], search: Search) -> Headline:
    terms = Terms(records, search)
    printout = Printout(outputs, terms, Source(script))
    mentions = printout.mentions() or printout.singled_out()
    if not mentions:
        return _unlabelled(printout)
    choice = choose(mentions, printout)
    candidates = tuple(
        _candidate(each, printout) for each in distinct(choice.mentions if not choice.rule else mentions)
    )
    if not choice.rule:
        return _headline(terms, None, extraction=Extraction(status="ambiguous", candidates=candidates[:_MOST_LISTED]))
    same = [*choice.mentions, *(each for each in mentions if each.is_same_as(choice.mentions[0]))]
    coefficient = next((each.coefficient for each in choice.mentions if each.coefficient), None)
    scale = choice.mentions[0].scale if _wants_percent(search) else 1
    estimates = _whole(coefficient.estimates if coefficient else None, *_printed(choice.mentions, same, printout))
    errors = Errors(choice.mentions, mentions, printout)
    se = errors.printed()
    recorded = errors.recorded(*se) if se else None
    ses = _whole(recorded and recorded[0], _series(*se, printout)) if se else None
    if coefficient and recorded:  # two specifications can share an estimate
        coefficient = next((c for c in terms.coefficients if recorded in c.ses), coefficient)
    extraction = Extraction(
        status="picked" if estimates and (ses or not se) else "lost",
        rule=choice.rule,
        line=_candidate(choice.mentions[0], printout).line,
        has_se=bool(se),
        candidates=candidates[:_MOST_LISTED],
    )
    numbers = {"estimates": _times(estimates, scale), "ses": _times(ses, scale)}
    return _headline(terms, coefficient, recorded, is_reported=bool(se), extraction=extraction, **numbers)


def fit_behind(estimates: Series, ses: Series, records: Sequence[Sequence[Fitted]], search: Search) -> Headline:
    """For a script that reported its result itself, or that ended without one."""
    terms = Terms(records, search)
    if estimates[0] is None:
        effects = [each for each in terms.coefficients if each.is_effect]
        return _headline(terms, effects[0] if len(effects) == 1 else None)
    found = [each for each in terms.coefficients if _round_to(each.estimates, estimates)]
    for each in found:
        for pair in (pair for pair in each.ses if _round_to(pair[0], ses)):
            return _headline(terms, each, pair)
    return _headline(terms, found[0] if len(found) == 1 else None, is_reported=ses[0] is not None)


def _headline(
    terms: Terms,
    coefficient: Coefficient | None,
    errors: tuple[Series, bool] | None = None,
    *,
    is_reported: bool = False,
    **facts: object,
) -> Headline:
    """Where no standard error is reported, the last that was computed shows the design."""
    facts["kinds"] = sorted({fit.kind for fit in terms.fits})
    facts |= {"propensity": terms.propensity, "has_fit_per_unit": terms.has_fit_per_unit}
    if coefficient:
        errors = errors or (coefficient.ses[-1] if coefficient.ses and not is_reported else None)
        first_stage = terms.first_stage(coefficient.fit, coefficient.term)
        facts |= {"fit": coefficient.fit, "term": coefficient.term, "first_stage": first_stage}
        facts |= {"fit_estimates": _whole(coefficient.estimates) or (), "fit_ses": _whole(errors and errors[0]) or ()}
        facts |= {"robust": errors[1] if errors else None}
    return Headline.model_validate(facts)


def _unlabelled(printout: Printout) -> Headline:
    """No printed number is a treatment's coefficient, or is called an effect."""
    terms, values = printout.terms, [each for line in printout.own.values for each in line]
    effects = [each for each in terms.coefficients if each.is_effect and each.name not in ("Bias-Corrected", "Robust")]
    has_failed = any(
        words.FAILURE.search(words.plain(line)) and not words.ERROR.search(line.casefold())
        for line in printout.own.lines
    )
    if 0 < len(values) <= 2 and not has_failed and not any(words.plain(each.label).strip(",([ ") for each in values):
        estimates, ses = (_whole(_series(each, 1, printout)) for each in (values[0], values[-1]))
        status, line = "picked" if estimates and ses else "lost", printout.own.lines[values[0].line].strip()
        extraction = Extraction(status=status, rule="the only numbers printed", line=line, has_se=len(values) > 1)
        return _headline(
            terms, None, extraction=extraction, estimates=estimates or (), ses=ses or () if values[1:] else ()
        )
    if len(effects) == 1 and not has_failed and (estimates := _whole(effects[0].estimates)):
        ses = _whole(effects[0].ses[-1][0]) if effects[0].ses else None
        extraction = Extraction(status="picked", rule="the only fit of the effect, unprinted", has_se=bool(ses))
        return _headline(terms, effects[0], extraction=extraction, estimates=estimates, ses=ses or ())
    listed = tuple(Candidate(estimate=each.estimate, line=f"{each.name} (not printed)") for each in effects)
    status = "none" if has_failed or not (values or effects) else "ambiguous"
    return _headline(terms, None, extraction=Extraction(status=status, candidates=listed[:_MOST_LISTED]))


def _printed(chosen: Sequence[Mention], same: Sequence[Mention], printout: Printout) -> list[Series]:
    """With the most digits. Only what moves as the chosen number does, or a typed one could borrow from a table."""
    first = printout.follow(chosen[0].number)
    series = [
        _series(each.number, each.scale, printout) for each in sorted(same, key=lambda e: e.number.slack / e.scale)
    ]
    pairs = (zip(first, each, strict=True) for each in series)
    agrees = (
        all(not a or b is None or abs(a.value - b * chosen[0].scale) <= 2 * a.slack for a, b in each) for each in pairs
    )
    return [each for each, is_alike in zip(series, agrees, strict=True) if is_alike]


def _series(number: Number, scale: float, printout: Printout) -> Series:
    return tuple(each.value / scale if each else None for each in printout.follow(number))


def _whole(*series: Series | None) -> tuple[float, ...] | None:
    """The first that has a number for every draw."""
    complete = (each for each in series if each and None not in each)
    return next((tuple(value for value in each if value is not None) for each in complete), None)


def _times(values: tuple[float, ...] | None, scale: float) -> tuple[float, ...]:
    return tuple(value * scale for value in values or ())


def _round_to(recorded: Series, reported: Series) -> bool:
    pairs = [(a, b) for a, b in zip(recorded, reported, strict=True) if a is not None and b is not None]
    digits = (len(f"{b:.12f}".rstrip("0").partition(".")[2]) for _, b in pairs)
    slack = 0.50001 * 10.0 ** -max(digits, default=0)
    return bool(pairs) and all(abs(a - b) <= slack + 1e-9 * abs(a) for a, b in pairs) and any(b for _, b in pairs)


def _wants_percent(search: Search) -> bool:
    return "100" in (search.designs[0].outcome or "") and search.designs[0].outcome not in search.data.columns


def _candidate(mention: Mention, printout: Printout) -> Candidate:
    line = " ".join(printout.own.lines[mention.number.line].split())
    return Candidate(
        estimate=mention.value, line=(line if any(map(str.isalpha, line)) else f"{mention.label} {line}")[:160]
    )
