"""The canonical analysis of a model's own design, which tells a wrong plan well coded from a right one badly coded."""

from causalverify.references import Analysis, Conventions, DesignError, canonical
from causalverify.references.estimators import ESTIMATORS, default_estimator, estimator_of, unread_roles, vcovs_for
from causalverify.references.methods import method_named
from causalverify.verify.score.answers import Answers
from causalverify.verify.score.design import JudgedDesign
from causalverify.verify.score.design.timing import is_timed
from causalverify.verify.score.equality import Result


def own_analysis(judged: JudgedDesign, answers: Answers) -> Analysis | None:
    """Under the task's conventions where they suit the method named. None if it cannot be fitted, or not quickly."""
    method, right = method_named(judged.reading.method) or "", judged.against
    suits = method in estimator_of(right).methods
    if suits and judged.layer.passed and is_timed(right):
        return judged.accepted
    try:
        conventions = right.conventions if suits else Conventions(estimator=default_estimator(method))
        estimator = ESTIMATORS[str(conventions.estimator)]
        design = judged.reading.but(
            method=method, treated_side=judged.reading.treated_side or right.design.treated_side
        )
        if "fixed_effects" not in estimator.reads:
            design = design.but(covariates=(*design.covariates, *(f"C({text})" for text in design.fixed_effects)))
        unread = unread_roles(estimator, design)
        design = design.but(**{role: type(design).model_fields[role].default for role in unread})
        design = design.but(estimand=design.estimand or right.design.estimand)
        vcov = conventions.vcov if conventions.vcov in vcovs_for(estimator, design) else None
        analysis = canonical(design, conventions.but(vcov=vcov))
    except DesignError:
        return None
    return analysis if answers.fit(analysis) else None


def is_faithful(result: Result, own: Analysis, judged: JudgedDesign, answers: Answers) -> bool:
    """A method can have several estimators, as weighting has. Each that the task accepts counts."""
    method = method_named(judged.reading.method)
    others = (other.accepted for other in judged.others if method in estimator_of(other.against).methods)
    variants = (each for analysis in (own, *others) for each in answers.variants(analysis))
    return any(result.has_estimate(each) and result.convention(each) for each in variants)
