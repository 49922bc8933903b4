"""The methods, the identification strategy that each rests on, and the ways in which people spell them."""

import re
import unicodedata

STRATEGIES = {
    "experiment": "random assignment",
    "regression": "selection on observables",
    "matching": "selection on observables",
    "weighting": "selection on observables",
    "dml": "selection on observables",
    "did": "parallel trends",
    "event_study": "parallel trends",
    "staggered_did": "parallel trends",
    "synthetic_control": "a weighted donor pool",
    "abnormal_returns": "a market model around an event",
    "iv": "an instrument",
    "rdd": "a threshold",
    "front_door": "a mediator",
    "not_identified": "no identification strategy",
}

# In tiers. A name often holds a design and the tool that fits it ("DiD by OLS"); the higher tier is the design.
_SPELLINGS = (
    {
        "not_identified": r"(not|non|un) ?(point )?identifi\w+|cannot (be )?(causally )?identif\w+|decline\w*|^none$"
        r"|(not|no) (valid |causal |causally |credible |credibly )?identif\w+\b(?! (concern|problem|issue|threat))"
        r"|identification (is )?(impossible|not possible|fails)",
        "rdd": r"discontinuit\w+|[sf]?rdd?|rdrobust|regression kink|rkd",
        "front_door": r"front ?door",
        "abnormal_returns": r"abnormal returns?|market model|(stock|financial) (\w+ )?event study",
        "synthetic_control": r"synthetic controls?|synth|scm",
        "iv": r"iv|instrument(al|s|ed)?|[2t] ?sls|liml|iv2sls|ivreg2?|ivregress|wald (estimator|ratio)"
        r"|(two|2) stage( (least squares?|ls|ols|regression|residual|estimat\w+)|$)|control function",
        "staggered_did": r"staggered(?! (\w+ )?(rct|randomi[sz]))|callaway|sun (and )?abraham|csdid|did2s",
        "event_study": r"event stud(y|ies)",
        "did": r"did|d ?in? ?d|ddd?|dif(f|ference)?s? ?(in|of|n)? ?dif(f|ference)?s?|(double|triple) diff(erence)?s?"
        r"|parallel trends?",
    },
    {
        "experiment": r"(?<!natural )(?<!quasi )(?<!non )(?<!as if )(?<!as good as )(?<!conditionally )"
        r"(rct|experiment(al)?|randomi[sz](?!ation inference)\w+|random(ly)? assign\w+|a ?b test\w*|lottery)"
    },
    {"did": r"twfe|(two|2) ?way (fixed effects?|fe)"},
    {
        "dml": r"dml|(double|debiased)( \w+)? (machine learning|ml)|doubleml|causal forests?",
        "matching": r"match(ing|ed)?|psm|nnm|nearest neighbou?rs?|cem",
        "weighting": r"a?ipt?w|ipwra|(?<!survey )(?<!sample )(?<!sampling )(?<!population )(re)?weighting"
        r"|inverse (probability|propensity)|doubly robust|entropy balancing|propensity scores?|tmle",
    },
    {
        "experiment": r"diff(erence)?s? (in|of) (means|proportions)|mean difference|comparison of means|t test"
        r"|itt|inten(t|tion) to treat|neyman"
    },
    {
        "regression": r"regression|ols|wls|least squares|lpm|linear (probability )?model|ancova|back ?door"
        r"|(covariate|regression) adjustment|selection on observables|fixed effects?|g (computation|formula)"
        r"|unconfoundedness|conditional independence"
    },
)
# Names that are narrower than their method's default estimator.
_ESTIMATORS = {
    "aipw": ("weighting", r"aipt?w|doubly robust|augmented"),
    "sun_abraham": ("staggered_did", r"sun (and )?abraham"),
    "imputation": ("staggered_did", r"did2s|imputation"),
}
# The first of a pair is fitted with the second, or is often spelled with its words.
_INCLUDES = {("rdd", "iv"), ("abnormal_returns", "event_study"), ("synthetic_control", "did")}
# What a name says it is not, up to the end of the clause. "No controls" disowns nothing that follows it.
_DISOWNED = re.compile(
    r"\b((not|no)(?![ -](\w+[ -])?identif| possible|[ -]yet)|rather than|instead of|without)\b"
    r"([ -](controls?|covariates?|intercept)\b|((?! but | - )[^,;:()\N{EM DASH}])*)"
)
# "DiD by OLS or WLS" offers a choice of tools, not of designs.
_TOOLS = re.compile(r"[(:,]|\b(with|via|using|by)\b")
_LONGEST = 400


def method_named(text: str) -> str | None:
    """The method that a name stands for. None if it is unknown, or offers a choice between strategies."""
    words = _words(text)
    if words.replace(" ", "_") in STRATEGIES:
        return words.replace(" ", "_")
    choices = [choice for part in words.split(" or ") if (choice := _main_method(part))]
    if choices and _TOOLS.search(re.split(r"\W+or\b", text[:_LONGEST].casefold())[0]):
        choices = [(tier, method) for tier, method in choices if tier <= choices[0][0]]
    return choices[0][1] if len({STRATEGIES[method] for _, method in choices}) == 1 else None


def estimator_named(text: str) -> str | None:
    named = (
        name
        for name, (method, pattern) in _ESTIMATORS.items()
        if method_named(text) == method and re.search(rf"\b({pattern})\b", _words(text))
    )
    return next(named, None)


def _words(text: str) -> str:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|DML|RD|IV)", " ", unicodedata.normalize("NFKC", text[:_LONGEST]))
    text = text.casefold().replace("_", " ")
    return " ".join(re.findall(r"[a-z0-9]+", _DISOWNED.sub(" ", text)))


def _main_method(words: str) -> tuple[int, str] | None:
    """The method, after the rank of its tier."""
    for rank, tier in enumerate(_SPELLINGS):
        found = {name: hit.start() for name, pattern in tier.items() if (hit := re.search(rf"\b({pattern})\b", words))}
        named = [name for name in found if not any((other, name) in _INCLUDES for other in found)]
        if named:
            strategy = STRATEGIES[min(named, key=found.__getitem__)]
            return rank, next(name for name in named if STRATEGIES[name] == strategy)
    return None
