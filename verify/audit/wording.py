"""Whether a task's prompt gives its method away, or speaks of columns that the data lack."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from causalverify.scenarios.prompt import story_of
from causalverify.scenarios.spec import TaskSpec

# Facts such as "drawn by lot" or "a threshold" are what an analyst needs. The names of methods are not.
_NAMES = re.compile(
    r"\b(diff(erence)?s? (in|of|n) diff(erence)?s?|(double|triple) diff(erence)?s?|(parallel|common) trends?"
    r"|(two way )?fixed effects?|event stud(y|ies)|callaway|sant ?anna|sun (and |& )?abraham|staggered did"
    r"|instrumental|as (an )?instruments?|(an|the|valid|weak|excluded|our) instruments?(?! panel)"
    r"|instrumented|instrument for"
    r"|(two|2) stage least|first stage (f|regression|equation)|exclusion restriction|wald (estimator|ratio)"
    r"|discontinuit(y|ies)|(running|forcing) variable|rdrobust|local (linear|polynomial)"
    r"|propensity scores?|nearest neighbou?r match\w*|(exact|mahalanobis|covariate|by|use|using) matching"
    r"|matching (estimator|on)"
    r"|matched (pairs?|controls?|sample)|inverse (probability|propensity)|doubly robust|entropy balancing"
    r"|(build|construct|form|make|create|use)\w* a synthetic|synthetic (unit|twin|counterpart|counterfactual)"
    r"|synthetic controls?|donor pool|abnormal returns?|market model"
    r"|(front|back) ?door (criterion|adjustment|formula|paths?)"
    r"|frontdoor|backdoor|(double|debiased) (machine learning|ml)|causal forests?|regression adjustment"
    r"|selection on observables|randomi[sz]ed controlled trial|a b test\w*|(not|un) ?identifi(ed|able) effect"
    r"|(is|be) (not |un)identifi(ed|able)|cannot be identified"
    r"|2sls|tsls|twfe|rdd|psm|a?ipt?w|dml|ddd|rct|liml)\b"
)
# "did" is a word, and "Henry IV" or "stage IV" no method.
_ACRONYMS = re.compile(
    r"\b(DiD|DID|RD)\b|\b(?:an|by|use|using|the|via) (IV)\b(?! (?:drip|line|fluid|drug|dose))"
    r"|\b(IV) (?=estimat|regress|strateg|design)"
)
_COLUMN_NAMES = re.compile(
    r"(^|_)(did|iv|rd|instr|instrument|pscore|propensity|mediator|confounder|collider|event_time)\d*(_|$)(?!(not|you)\b)"
    r"|^(running|forcing)(_?var(iable)?)?$|^treat(ed)?_?x?_?post$|^post_?x?_?treat(ed)?$"
)
_MENTIONS = re.compile(r"`([^`\n]+)`|(?<![\w./])([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b(?!\.\w)")
_OF_THE_ANSWER = ("data.csv", "result.json", "estimate", "se", "std_error", "not_identified")


def faults(spec: TaskSpec, columns: Sequence[str] | None) -> Iterator[str]:
    story = unicodedata.normalize("NFKC", story_of(spec))
    if not spec.question:
        yield "it has no question, so no model can be asked; add one"
    for name in leaked_names(story):
        yield f"the prompt names a method, in {name!r}; describe the setting in its place"
    for name in columns or spec.columns:
        if _COLUMN_NAMES.search(re.sub(r"\W+", "_", name.casefold())) and not name.casefold().startswith("did_"):
            yield f"the column {name!r} gives the method away; rename it"
    known = {*(columns or ()), *_OF_THE_ANSWER}
    for name in dict.fromkeys(quoted or bare for quoted, bare in _MENTIONS.findall(story)) if columns else ():
        # Anything else in backticks is a value or a formula.
        if re.fullmatch(r"[A-Za-z]\w*", name) and name not in known:
            yield f"the prompt mentions {name!r}, which is no column of the data; mend the name"


def leaked_names(text: str) -> list[str]:
    words = " ".join(re.findall(r"[^\W_]+|&", text.casefold()))
    acronyms = (next(filter(None, groups)) for groups in _ACRONYMS.findall(text))
    return list(dict.fromkeys([*(found[0] for found in _NAMES.finditer(words)), *acronyms]))
