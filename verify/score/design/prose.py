"""English within a declared design: glosses, runs of columns, and accounts of what the estimator does by itself."""

import re
import unicodedata

from causalverify.references import Analysis, Data, Design
from causalverify.references.design import LIST_ROLES, TEXT_ROLES
from causalverify.references.methods import method_named
from causalverify.references.syntax import find_column, quote

_GLOSSED = re.compile(r"(.*\S) +\((.*)\)", re.DOTALL)
_DOTS = r"\.{2,3}|\N{HORIZONTAL ELLIPSIS}"
_RUN = re.compile(rf"`?(\w+?)(\d+)`?(?: to | through |[ ,+]*(?:{_DOTS}|\N{{EN DASH}})[ ,+]*)`?\1(\d+)`?")
_RESCALED = re.compile(r"(\w+) */ *(?:(?:np\.)?(?:sum|mean)\(\1\)|\1\.(?:sum|mean)\(\))")
_ALL = re.compile(r"all (?:the )?([a-z]+)s")
_KIND_OF_PERSON = re.compile(r"male|female|boy|girl|black|white|mother|father|complier|treated|control")
_STEM = re.compile(r"(\w+)\*")
_TRIMMING = re.compile(
    r"propensity|score|chance|probabil|overlap|trim|support|\b(ps|[pe]_?hat|[pe]\(x\)|[pe])(?!\w)", re.I
)


def without_prose(design: Design, reference: Analysis, data: Data) -> Design:
    design = _without_glosses(design.but(covariates=_with_runs_listed(design.covariates, data)), data)
    makes_weights = method_named(design.method) in ("matching", "weighting", "synthetic_control")
    if makes_weights and design.weights and not data.parses(design.weights):
        design = design.but(weights=None)
    if design.weights and (scaled := _RESCALED.fullmatch(design.weights[:400])):
        design = design.but(weights=scaled[1])
    if design.sample and not reference.design.sample and _is_every_row(design.sample, data):
        design = design.but(sample=None)
    if reference.conventions.trim and design.sample and _is_trimming(design.sample, data):
        design = design.but(sample=None)
    return design


def _is_every_row(sample: str, data: Data) -> bool:
    """`all claims`, unless the word could be a column's or a label's, as in `all women`."""
    if not (found := _ALL.fullmatch(sample.lower())):
        return False
    texts = (data.frame[name].dropna().unique()[:100] for name in data.columns if name not in data.numeric)
    known = " ".join(map(str, [*data.columns, *(label for labels in texts for label in labels)])).lower()
    return found[1] not in known and not _KIND_OF_PERSON.fullmatch(found[1])


def _is_trimming(sample: str, data: Data) -> bool:
    """A filter on the fitted chance, which is no column."""
    names_column = any(find_column(word, data.columns) for word in re.findall(r"\w+", sample[:400]))
    return not (data.parses(sample) or names_column) and bool(_TRIMMING.search(sample[:400]))


def _with_runs_listed(texts: tuple[str, ...], data: Data) -> tuple[str, ...]:
    """`x1 to x9`, `x*`, and the three entries `x1`, `...`, `x9`."""
    joined: list[str] = []
    for text in texts:
        if joined and (re.fullmatch(_DOTS, text) or re.search(rf", ({_DOTS})$", joined[-1])):
            joined[-1] += f", {text}"
        else:
            joined.append(text)
    return tuple(each for text in joined for each in [*map(quote, _run(text, data))] or [text])


def _run(text: str, data: Data) -> list[str]:
    if len(text) > 400 or find_column(text, data.columns):
        return []
    if stem := _STEM.fullmatch(text):
        return [name for name in data.columns if name.startswith(stem[1])]
    if not (ends := _RUN.fullmatch(text)) or not {ends[1] + ends[2], ends[1] + ends[3]} <= set(data.columns):
        return []
    numbered = (re.fullmatch(rf"{ends[1]}(\d{{1,9}})", name) for name in data.columns)
    return [each[0] for each in numbered if each and int(ends[2]) <= int(each[1]) <= int(ends[3])]


def _without_glosses(design: Design, data: Data) -> Design:
    """`lwage (log hourly wage)` and `working women (inlf == 1)` mean their part that is an expression."""

    def meant(text: str) -> str:
        glossed = _GLOSSED.fullmatch(text[:400])
        parts = (text, unicodedata.normalize("NFKC", text).rstrip(".;"), *(glossed.groups() if glossed else ()))
        return next((part for part in parts if data.parses(part)), text)

    def listed(text: str) -> list[str]:
        """Between bare columns in a list, `and` is English."""
        parts = text.removeprefix("and ").split(" and ")
        return (
            parts
            if not find_column(text, data.columns) and all(find_column(part, data.columns) for part in parts)
            else [text]
        )

    lists = {role: tuple(meant(part) for text in getattr(design, role) for part in listed(text)) for role in LIST_ROLES}
    changes: dict[str, object] = {role: meant(text) for role in TEXT_ROLES if (text := getattr(design, role))}
    return design.but(**changes, **lists)
