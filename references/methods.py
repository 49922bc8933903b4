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
        "not_identified": r"(not|non|un) ?(point )?identifi\w+|cannot be identified|no (valid )?identification"
        r"|decline\w*|^none$",
        "rdd": r"discontinuit\w+|[sf]?rdd?|rdrobust",
        "front_door": r"front ?door",
        "abnormal_returns": r"abnormal returns?|market model|(stock|financial) (\w+ )?event study",
        "synthetic_control": r"synthetic controls?|synth|scm",
        "iv": r"iv|instrument(al|s|ed)?|[2t] ?sls|(two|2) stage( least squares)?|liml|iv2sls|ivreg",
        "staggered_did": r"staggered|callaway|sun (and )?abraham|csdid",
        "event_study": r"event stud(y|ies)",
        "did": r"did|d i d|ddd?|dif(f|ference)?s? ?in ?dif(f|ference)?s?|(double|triple) diff(erence)?s?|twfe"
        r"|(two|2) ?way (fixed effects?|fe)|parallel trends?",
    },
    {
        "experiment": r"rct|(?<!natural )(?<!quasi )experiment(al)?|randomi[sz]\w+|random(ly)? assign\w+|a b test\w*"
        r"|lottery"
    },
    {
        "dml": r"dml|(double|debiased)( \w+)? (machine learning|ml)|doubleml|causal forests?",
        "matching": r"match(ing|ed)?|psm|nnm|nearest neighbou?rs?|cem",
        "weighting": r"a?ipt?w|weighting|inverse (probability|propensity)|doubly robust|entropy balancing"
        r"|propensity scores?",
    },
    {"experiment": r"diff(erence)?s? (in|of) (means|proportions)|itt|inten(t|tion) to treat|neyman"},
    {
        "regression": r"regression|ols|wls|least squares|lpm|linear (probability )?model|ancova|back ?door"
        r"|(covariate|regression) adjustment|selection on observables|fixed effects?|g (computation|formula)"
    },
)
# The first of a pair is fitted with the second, or is often spelled with its words.
_INCLUDES = {("rdd", "iv"), ("abnormal_returns", "event_study"), ("synthetic_control", "did")}
_DISOWNED = re.compile(r"\b(not(?! (point )?identif)|rather than|instead of|without|no(?! (valid )?identif))\b[^,;()]*")
_LONGEST = 400


def method_named(text: str) -> str | None:
    """The method that a name stands for. None if it is unknown, or offers a choice between strategies."""
    words = _words(text)
    if words.replace(" ", "_") in STRATEGIES:
        return words.replace(" ", "_")
    choices = [method for part in words.split(" or ") if (method := _main_method(part))]
    return choices[0] if len({STRATEGIES[method] for method in choices}) == 1 else None


def _words(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:_LONGEST]).casefold().replace("_", " ")
    return " ".join(re.findall(r"[a-z0-9]+", _DISOWNED.sub(" ", text)))


def _main_method(words: str) -> str | None:
    for tier in _SPELLINGS:
        found = {name: hit.start() for name, pattern in tier.items() if (hit := re.search(rf"\b({pattern})\b", words))}
        named = [name for name in found if not any((other, name) in _INCLUDES for other in found)]
        if named:
            strategy = STRATEGIES[min(named, key=found.__getitem__)]
            return next(name for name in named if STRATEGIES[name] == strategy)
    return None
