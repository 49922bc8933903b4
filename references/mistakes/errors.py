"""Wrong standard errors beside an unchanged estimate."""

from collections.abc import Iterator

from causalverify.references.analysis import Analysis
from causalverify.references.estimators import estimator_of
from causalverify.references.mistakes.base import Mistake, Scope, listed
from causalverify.references.syntax import quote

_MOST_UNNAMED_LEVELS = 100


def wrong_formulas(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    estimator = analysis.conventions.estimator
    if estimator == "2sls":
        remedy = "Use an IV routine, whose residuals come from the real treatment and not the fitted one"
        yield Mistake("two_step_se", "that of a second OLS stage", remedy, analysis, "two_step")
    if estimator == "nn_match":
        remedy = "Use Abadie and Imbens's formula, which allows for a match that serves more than once"
        for each in dict.fromkeys([analysis, *(analysis.but(ties=ties) for ties in ("near", "first", "scikit_learn"))]):
            yield Mistake("naive_matching_se", "that of a t-test on the matched pairs", remedy, each, "paired")
    if estimator == "local_polynomial":
        remedy = "Report the conventional pair, or the bias-corrected estimate with the robust standard error"
        yield Mistake("mismatched_se", "from another row of rdrobust than the estimate", remedy, analysis, "mismatched")
    if estimator == "callaway_santanna":
        remedy = "The cells share their units, so add up each unit's influence on all of them, or resample units"
        yield Mistake(
            "independent_cells_se", "that of independent cohorts and periods", remedy, analysis, "independent_cells"
        )
    if estimator == "market_model" and scope.fixes_vcov:
        what, remedy = "that of the quiet days, though the event raises the variance", "Use the spread across stocks"
        yield Mistake("classical_se", what, remedy, analysis, "classical")
    elif scope.fixes_vcov and not analysis.design.cluster:
        remedy = "Use a heteroskedasticity-robust one"
        yield Mistake("classical_se", "the classical one, which assumes equal variances", remedy, analysis, "classical")
    remedy = "Take its square root"
    yield Mistake("variance_as_se", "the variance", remedy, analysis, rescale=lambda estimate, se: (estimate, se**2))


def wrong_clustering(analysis: Analysis, scope: Scope) -> Iterator[Mistake]:
    design, estimator = analysis.design, estimator_of(analysis)
    if "cluster" not in estimator.reads:
        return
    remedy = f"Cluster by {listed(design.cluster)}" if design.cluster else "The rows are independent; do not cluster"
    if design.cluster:
        # A script that does not cluster may or may not drop the rows that lack a cluster.
        known = design.within(" and ".join(f"notna({quote(name)})" for name in _cluster_columns(analysis, scope)))
        for rows in (known, design) if estimator.complete(design.but(cluster=())).cluster == () else ():
            plain = Analysis(rows, analysis.conventions, analysis.term).but(cluster=(), vcov=estimator.vcovs[0])
            yield Mistake("unclustered_se", "robust but not clustered", remedy, plain)
            yield Mistake("unclustered_se", "the classical one, not clustered", remedy, plain, "classical")
            if design.instruments:
                yield Mistake("unclustered_se", "that of a second OLS stage, not clustered", remedy, plain, "two_step")
    for text in design.cluster if len(design.cluster) > 1 else ():
        yield Mistake("wrong_cluster", f"clustered by {text} alone", remedy, analysis.but(cluster=(text,)))
    for name in scope.columns(but=frozenset(_cluster_columns(analysis, scope))):
        levels = scope.data.levels[name]
        # Nobody clusters on an amount with many values, unless it is a running variable.
        is_grouping = scope.is_label(name) or quote(name) == design.running
        if levels < len(scope.data) and (levels <= _MOST_UNNAMED_LEVELS or (name in scope.mentioned and is_grouping)):
            other = analysis.but(cluster=(quote(name),), vcov=estimator.clustered_vcovs[0])
            yield Mistake("wrong_cluster", f"clustered by {name}", remedy, other)


def _cluster_columns(analysis: Analysis, scope: Scope) -> list[str]:
    return sorted(name for text in analysis.design.cluster for name in scope.data.columns_in(text))
