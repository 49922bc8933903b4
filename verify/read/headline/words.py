"""The words by which a script says what a number is. They are searched in lower case, with `_` read as a space."""

import re


def plain(text: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])|_", " ", text).casefold().split())


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(patterns)})(?![^\W\d])")


# Names of a causal effect, which a first stage or a raw gap is never called.
DESIGN = _any(
    r"did|diff(erence)?s?[ -]in[ -]diff(erence)?s?|twfe|ddd?|iv|[2t]sls|liml|wald|(second|2nd)[ -]stage|rdd?|fuzzy",
    r"[cs]?ate|att|atet|late|cace|itt|[ab]?ipt?w|ca{1,2}rs?|cumulative (average )?abnormal|bhar",
)
EFFECT = _any(
    DESIGN.pattern,
    r"estimate[ds]?|estimator|est|(?<!fixed.)effects?|impact|coef(f|s|ficients?)?|elasticity|tau|theta",
    r"\N{GREEK SMALL LETTER TAU}|\N{GREEK SMALL LETTER BETA}|(?<!mean )(?<!average )(?<!market )beta",
    r"jump|discontinuity|premium|returns? to|abnormal returns?|a?ar|result|answer|^mean of x$",
    r"diff(erence)?s?|gap|(increase|raise|reduce|lower|decrease|change|move|cut)[sd]?",
)
ERROR = re.compile(
    r"(?<![^\W\d])(s\.? ?e\.?s?|b?se|sem|(std|standard|stand|st)\.? ?err(ors?)?\.?|stderr|sterr)(?![^\W\d])"
)
# What is said last before a number that is no estimate.
STATISTIC = _any(
    r"[tpzfnhbqk]|[tpzf][ .-]?(stat\w*|val\w*|ratio|test)|pr|prob|stat(istic)?s?|chi\S*|r.?(2|squared?)",
    r"r\N{SUPERSCRIPT TWO}",
    r"ci|conf\w*|interval|lower|upper|bounds?|sd|std|deviation|dev|variance|median|min|max|minimum|maximum|rmse|aic|bic",
    r"bandwidths?|bw|cutoff|threshold|obs(ervations)?|rows|count|number|share|fraction|proportion|positive|negative",
    r"corr(elation)?|smd|caliper|alpha|level|df|ratio|size|range|weights?|scores?",
)
MAIN = _any(
    r"main(?! effects? of)|primary|preferred|headline|final|bottom line|take-?away|answer",
    r"key (result|finding|estimate)s?|best estimate|core",
)
CLOSING = _any(r"summary|conclusions?|interpretation|findings?")
# These open a part of the output that lasts until the script returns to its main result.
CHECKS = _any(r"robustness|sensitivity|placebo|falsification|heterogeneity|checks?|diagnostics?|alternatives?|alt")
ASIDE = _any(
    CHECKS.pattern,
    r"(first|1st)[ -]stage|stage (1|one)|reduced[ -]form|na[i\N{LATIN SMALL LETTER I WITH DIAERESIS}]ve",
    r"raw|unadjusted|crude|parallel[ -]trends?",
    r"(?<!un)biased|(for )?comparison|compare|for reference|pre[ -]?(trends?|period|event|treatment)",
    r"balance|descriptives?|mccrary|density|manipulation|subgroups?|subsamples?|fake|pseudo|leave-one|implied|true",
)
# These mark one specification among several.
VARIANT = _any(
    r"with(out)?|w/o?|excl(uding|\.)?|dropp?(ing|ed)?|only|quadratic|cubic|polynomial|narrow\w*|wider?|half|double",
    r"bandwidth|bw|h|donut|window|trimm\w+|winsori\w+|manual(ly)?|simple|model \d|spec\w* \d",
)
IMBALANCE = _any(r"standardi[sz]ed (mean )?diff\w*")
FAILURE = _any(r"error|exception|failed|traceback")
