"""Mistakes to plant. Those that the product lists come with the code that names them."""

from collections.abc import Iterator
from dataclasses import dataclass

from error_table.plan import Plan

_REGRESSIONS = ("ols", "2sls", "lin", "event_study")
_ADJUSTING = ("nn_match", "ipw", "aipw", "lin")


@dataclass(frozen=True)
class Fault:
    """`codes` are the planted causes. `same` are other codes that describe the very same numbers."""

    name: str
    plan: Plan
    codes: tuple[str, ...] = ()
    same: tuple[str, ...] = ()


def _fault(code: str, plan: Plan, *same: str) -> Fault:
    return Fault(code, plan, (code,), same)


def misreports(plan: Plan, estimate: float, se: float | None) -> Iterator[Fault]:
    yield _fault("sign_flipped", plan.then("estimate = -estimate"))
    yield _fault("wrong_scale", plan.then("estimate, se = 100 * estimate, se and 100 * se"))
    yield _fault("constant", plan.then(f"estimate, se = {estimate!r}, {se!r}"), "ignores_data")
    yield _fault("sign_lost", plan.then("estimate = abs(estimate)"))
    if se:
        yield _fault("constant", plan.then(f"se = {se:.3g}"))
        yield _fault("variance_as_se", plan.then("se = se**2"))


def in_the_fit(plan: Plan) -> Iterator[Fault]:
    """Every listed mistake that this plan leaves room for."""
    keys, name = plan.keys, plan.estimator
    bare = plan.but(estimator="ols", x=(), z=(), effects=())
    if name in ("ols", "2sls", "nn_match", "ipw", "aipw", "dml", "front_door") and (plan.x or plan.effects):
        yield _fault("naive_comparison", bare, "omitted_controls", "omitted_fixed_effects", "wrong_estimator")
    if plan.x and (
        name in ("ols", "2sls", "callaway_santanna", "front_door") or (len(plan.x) > 1 and name in _ADJUSTING)
    ):
        kept = plan.x[:-1] if keys["method"] == "did" else plan.x[1:]
        yield _fault("omitted_controls", plan.but(x=kept), "naive_comparison")
    if plan.effects and name in ("ols", "2sls"):
        fewer = plan.but(effects=plan.effects[1:] if len(plan.effects) < 3 else plan.effects[::2])
        yield _fault("omitted_fixed_effects", fewer, "naive_comparison", "double_difference")
    for column in keys.get("bad_controls", ()) if name != "callaway_santanna" else ():
        yield _fault("bad_control", plan.but(x=(*plan.x, column)))
    if plan.weights:
        yield _fault("unweighted", plan.but(weights=""))
        yield _fault("wrong_weights", plan.but(weights="root").first(f"df['root'] = df['{plan.weights}'] ** 0.5"))
    for column in keys.get("other_outcomes", ()):
        yield _fault("wrong_outcome", plan.but(y=column))
    if keys.get("sample"):
        yield _fault("wrong_sample", plan.but(before=()))
    if name == "ols" and plan.x and not plan.effects and "C(" not in plan.x[0]:
        yield _fault("wrong_term", plan.but(term=plan.x[0]))
    yield from _errors(plan)
    yield from _BY_ESTIMATOR.get(name, lambda plan: ())(plan)


def _errors(plan: Plan) -> Iterator[Fault]:
    keys = plan.keys
    plain = plan.but(estimator="by_hand") if plan.estimator == "local_polynomial" and keys.get("bandwidth") else plan
    if plan.cluster and plain.estimator in (*_REGRESSIONS, "by_hand"):
        yield _fault("unclustered_se", plain.but(cluster=()))
        yield _fault("unclustered_se", plain.but(cluster=(), robust=False))
        other = plan.cluster[1:] or [
            text for text in plan.effects[::-1] if text not in plan.cluster and "^" not in text
        ]
        yield from (_fault("wrong_cluster", plain.but(cluster=(name,))) for name in other[:1])
    elif (
        plan.robust
        and keys.get("is_stated_error")
        and plain.estimator in (*_REGRESSIONS, "by_hand", "front_door", "market_model")
    ):
        yield _fault("classical_se", plain.but(robust=False))


def _instruments(plan: Plan) -> Iterator[Fault]:
    plain = plan.but(estimator="ols", z=())
    yield _fault("ols_not_iv", plain)
    yield _fault("reduced_form", plain.but(d=plan.z[0], x=(*plan.x, *plan.z[1:])))
    yield _fault("first_stage", plain.but(y=plan.d, d=plan.z[0], x=(*plan.x, *plan.z[1:])), "ignores_data")
    yield _fault("two_step_se", plan.but(estimator="two_step"))
    if decoy := plan.keys.get("decoy"):
        yield _fault("wrong_instrument", plan.but(z=(decoy,)))
        yield _fault("wrong_instrument", plan.but(z=(*plan.z, decoy)))


def _thresholds(plan: Plan) -> Iterator[Fault]:
    keys = plan.keys
    yield _fault("global_fit", plan.but(estimator="by_hand", bandwidth=None, kernel="uniform"))
    yield _fault(
        "naive_comparison",
        plan.but(estimator="by_hand", bandwidth=None, kernel="uniform", order=0)
        if not keys.get("fuzzy")
        else plan.but(estimator="ols"),
    )
    yield _fault("wrong_convention", plan.but(kernel="triangular" if keys.get("kernel") == "uniform" else "uniform"))
    yield _fault(
        "wrong_convention", plan.but(inference="conventional" if keys.get("inference") == "robust" else "robust")
    )
    yield _fault("mismatched_se", plan.but(mismatched=True))
    if keys.get("bandwidth"):
        yield _fault("wrong_convention", plan.but(bandwidth=2 * keys["bandwidth"]))
        yield _fault("wrong_convention", plan.but(estimator="by_hand", one_slope=True))
    if keys.get("fuzzy"):
        yield _fault("reduced_form", plan.but(fuzzy=False))


def _adjusting(plan: Plan) -> Iterator[Fault]:
    keys, name = plan.keys, plan.estimator
    if name == "lin":
        yield _fault("wrong_term", plan.but(uncentred=True))
    else:
        yield _fault("wrong_estimand", plan.but(estimand="ate" if keys.get("estimand", "att") == "att" else "att"))
    if not keys.get("is_open"):
        yield _fault("wrong_estimator", plan.but(estimator="ols"))
    if name == "nn_match":
        yield _fault("naive_matching_se", plan.but(paired=True))
        yield _fault("wrong_convention", plan.but(neighbours=5 if keys.get("neighbours", 1) == 1 else 1))
    if name == "ipw":
        yield _fault("wrong_convention", plan.but(normalise=False))
        yield _fault("wrong_convention", plan.but(**{"trim": 0} if keys.get("trim") else {"link": "probit"}))
    if name == "aipw" and not keys.get("is_open"):
        yield _fault("wrong_estimator", plan.but(estimator="ipw"))


def _event_time(plan: Plan) -> Iterator[Fault]:
    keys = plan.keys
    yield _fault("wrong_term", plan.but(target_period=keys["target_period"] - 1))
    yield _fault("wrong_convention", plan.but(reference_period=-3 - keys["reference_period"]))
    yield _fault("wrong_estimand", plan.but(estimator="ols"))


def _cohorts(plan: Plan) -> Iterator[Fault]:
    keys = plan.keys
    yield _fault("twfe_under_staggering", plan.but(estimator="ols", x=(), effects=(keys["unit"], keys["time"])))
    yield _fault("wrong_estimand", plan.but(aggregation="group" if keys["aggregation"] == "simple" else "simple"))
    yield _fault("wrong_estimand", plan.but(aggregation="cells"))
    if not plan.x:
        yield _fault("independent_cells_se", plan.but(independent=True))
    if stated := keys.get("control_group"):
        yield _fault("wrong_convention", plan.but(control_group="not_yet" if stated == "never" else "never"))


def _donors(plan: Plan) -> Iterator[Fault]:
    yield _fault("naive_comparison", plan.but(donor_weights="equal"))
    yield _fault("wrong_convention", plan.but(donor_weights="free"))
    yield _fault("wrong_estimand", plan.but(summary="iloc[-1]"))
    yield _fault("wrong_scale", plan.but(summary="sum()"))


def _stocks(plan: Plan) -> Iterator[Fault]:
    yield _fault("naive_comparison", plan.but(benchmark="zero"))
    yield _fault("wrong_convention", plan.but(benchmark="market"))
    yield _fault("wrong_convention", plan.but(benchmark="mean"), "omitted_controls")
    yield _fault("wrong_scale", plan.but(summary="mean()"))
    yield _fault("wrong_window", plan.but(event_window=(0, 0)))
    yield _fault("wrong_window", plan.but(estimation_window=(-999, 999)))
    if len(plan.x) > 1:
        yield _fault("omitted_controls", plan.but(x=plan.x[:1]))


def _mediated(plan: Plan) -> Iterator[Fault]:
    plain, mediator = plan.but(estimator="ols"), plan.keys["mediator"]
    yield _fault("omitted_controls", plan.but(holds_treatment=False))
    yield _fault("first_stage", plain.but(y=mediator))
    yield _fault("bad_control", plain.but(x=(*plan.x, mediator)))


def _learned(plan: Plan) -> Iterator[Fault]:
    if plan.keys["learner"] == "quadratic":
        yield _fault("wrong_estimator", plan.but(estimator="ols"))


def _third_group(plan: Plan) -> Iterator[Fault]:
    if reached := plan.keys.get("reached"):
        part = plan.but(effects=(plan.keys["generator_unit"], plan.keys["generator_time"]))
        yield _fault("double_difference", part.first(f"df = df[df['{reached}'] == 1]"), "omitted_fixed_effects")


_BY_ESTIMATOR = {
    "ols": _third_group,
    "2sls": _instruments,
    "local_polynomial": _thresholds,
    **dict.fromkeys(_ADJUSTING, _adjusting),
    "event_study": _event_time,
    "callaway_santanna": _cohorts,
    "synth": _donors,
    "market_model": _stocks,
    "front_door": _mediated,
    "dml": _learned,
}
