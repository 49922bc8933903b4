"""Distinct replies for the tasks on real data, in the usual libraries. One in four has a mistake to diagnose."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from causalverify.references import Design
from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.spec import FILE_NAME, TaskSpec, read_spec


@dataclass(frozen=True)
class Reply:
    task: str
    code: str
    is_right: bool


def write_replies(folder: Path, count: int, *, light: bool = False) -> dict[str, Reply]:
    """`light` replies use no library, so that thousands are quick."""
    specs = {name: read_spec(path / FILE_NAME) for name, path in find_tasks().items()}
    specs = {name: spec for name, spec in specs.items() if spec.kind == "data"}
    replies = {}
    for number, (task, spec) in zip(range(count), itertools.cycle(specs.items()), strict=False):
        turn = number // len(specs)
        is_right = turn % 4 != 3
        code = _LIGHT.format(d=spec.design) if light else _analysis(spec, turn, is_right)
        code = code.replace("df", f"df{number}")
        name = f"model-{turn % 5}/{task}.{turn}.md"
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        design = json.dumps(spec.design.model_dump(exclude_defaults=True))
        (folder / name).write_text(f"```json\n{design}\n```\n\n```python\n{code}```\n")
        replies[name] = Reply(task, code, is_right and not light)
    return replies


def script(library: str, design: Design) -> str:
    used = [text for role, text in design.texts() if role != "sample"]
    rows = f".query({design.sample!r})" if design.sample else ""
    load = f"df = pd.read_csv('data.csv'){rows}.dropna(subset={sorted(set(used))})"
    return "\n".join(["import json", "import pandas as pd", load, *SCRIPTS[library](design), _REPORT])


def _analysis(spec: TaskSpec, turn: int, is_right: bool) -> str:
    design = spec.design
    if design.method in ("rdd", "matching"):
        settings = {
            "bandwidth": spec.conventions.bandwidth,
            "cluster": f"df.{design.cluster[0]}" if design.cluster else None,
            "sign": -1 if (design.treated_side == "below") == is_right else 1,
        }
        return (_RDD if design.running else _MATCHING).format(d=design, **settings) + _REPORT
    if not is_right:
        design = design.but(covariates=design.covariates[1:], fixed_effects=design.fixed_effects[1:], cluster=())
    libraries = [name for name in SCRIPTS if not (name == "statsmodels" and design.instruments)]
    return script(libraries[turn % len(libraries)], design)


def _statsmodels(design: Design) -> Iterator[str]:
    terms = [design.treatment, *design.covariates, *(f"C({name})" for name in design.fixed_effects)]
    errors = f"'cluster', cov_kwds={{'groups': pd.factorize(df.{design.cluster[0]})[0]}}" if design.cluster else "'HC1'"
    weights = f"df.{design.weights}" if design.weights else "1"
    yield "import statsmodels.formula.api as smf"
    yield f"model = smf.wls('{design.outcome} ~ {' + '.join(map(str, terms))}', df, weights={weights})"
    yield f"fit = model.fit(cov_type={errors})"
    yield f"estimate, se = fit.params['{design.treatment}'], fit.bse['{design.treatment}']"


def _linearmodels(design: Design) -> Iterator[str]:
    weights = f"df.{design.weights}" if design.weights else None
    errors = f"'clustered', clusters=pd.factorize(df.{design.cluster[0]})[0]" if design.cluster else "'robust'"
    if len(design.fixed_effects) == 2:
        model, terms = "PanelOLS", [design.treatment, *design.covariates, "EntityEffects", "TimeEffects"]
        errors = "'clustered', cluster_entity=True"
        yield f"df = df.set_index({list(design.fixed_effects)})"
    else:
        treatment = (
            f"[{design.treatment} ~ {' + '.join(design.instruments)}]" if design.instruments else design.treatment
        )
        model, terms = "IV2SLS", ["1", *design.covariates, *(f"C({name})" for name in design.fixed_effects), treatment]
    yield f"from linearmodels import {model}"
    yield f"model = {model}.from_formula('{design.outcome} ~ {' + '.join(map(str, terms))}', df, weights={weights})"
    yield f"fit = model.fit(cov_type={errors})"
    yield f"estimate, se = fit.params['{design.treatment}'], fit.std_errors['{design.treatment}']"


def _pyfixest(design: Design) -> Iterator[str]:
    slopes = design.covariates if design.instruments else (str(design.treatment), *design.covariates)
    first_stage = f"{design.treatment} ~ {' + '.join(design.instruments)}" if design.instruments else ""
    parts = filter(None, (" + ".join(slopes) or "1", " + ".join(design.fixed_effects), first_stage))
    errors = {"CRV1": design.cluster[0]} if design.cluster else "hetero"
    yield "import pyfixest as pf"
    yield f"fit = pf.feols('{design.outcome} ~ {' | '.join(parts)}', df, weights={design.weights!r}, vcov={errors!r})"
    yield f"estimate, se = fit.coef()['{design.treatment}'], fit.se()['{design.treatment}']"


SCRIPTS = {"statsmodels": _statsmodels, "linearmodels": _linearmodels, "pyfixest": _pyfixest}

_REPORT = """with open('result.json', 'w') as file:
    json.dump({'estimate': float(estimate), 'se': float(se)}, file)
"""
_RDD = """import json
import pandas as pd
from rdrobust import rdrobust
df = pd.read_csv('data.csv').dropna(subset=['{d.outcome}', '{d.running}'])
fit = rdrobust(df.{d.outcome}, df.{d.running}, c={d.cutoff}, h={bandwidth}, cluster={cluster})
estimate, se = {sign} * fit.coef.iloc[0, 0], fit.se.iloc[0, 0]
"""
_MATCHING = """import json
import pandas as pd
from scipy.spatial.distance import cdist
df = pd.read_csv('data.csv')
x = df[list({d.covariates})]
x, treated, y = (x / x.std()).values, df.{d.treatment}.values == 1, df.{d.outcome}.values
distances = cdist(x[treated], x[~treated], 'sqeuclidean')
w = distances <= distances.min(1, keepdims=True) + 1e-13
w = w / w.sum(1, keepdims=True)
gaps = {sign} * (y[treated, None] - y[~treated])
effects = (w * gaps).sum(1)
estimate = effects.mean()
noise = (w * (gaps - estimate) ** 2).sum() / (2 * len(w))
se = (((effects - estimate) ** 2).sum() + noise * (w.sum(0) ** 2 - (w**2).sum(0)).sum()) ** 0.5 / len(w)
"""
_LIGHT = """import csv, json, statistics
df = [float(row['{d.outcome}']) for row in csv.DictReader(open('data.csv')) if row['{d.outcome}']][:100]
print('-' * 5000)
print(json.dumps(dict(estimate=statistics.fmean(df), se=statistics.pstdev(df) + 1)))
"""
