"""Scripts that come down to one regression, in four styles, and the steps that lead there."""

from collections.abc import Callable

from error_table.plan import Plan, Style


def _groups(plan: Plan) -> tuple[str, list[str]]:
    """Code that makes one column of each crossed effect, and the columns."""
    names = [text.replace("^", "_by_") for text in plan.effects]
    made = (
        f"df['{name}'] = df.groupby({text.split('^')}).ngroup()\n"
        for name, text in zip(names, plan.effects, strict=True)
        if name != text
    )
    return "".join(made), names


def _clusters(plan: Plan) -> str:
    codes = [f"pd.factorize(df['{name}'])[0]" for name in plan.cluster]
    return codes[0] if len(codes) == 1 else f"np.column_stack([{', '.join(codes)}])"


def _term(plan: Plan) -> str:
    return str(plan.keys.get("term", plan.d))


def by_statsmodels(plan: Plan) -> str:
    """With instruments it runs two stages, so it serves only for that mistake."""
    code, effects = _groups(plan)
    controls = "".join(f" + {text}" for text in (*plan.x, *(f"C({name})" for name in effects)))
    weights = f"df['{plan.weights}']" if plan.weights else "1"
    errors = (
        f"'cluster', cov_kwds={{'groups': {_clusters(plan)}}}"
        if plan.cluster
        else "'HC1'"
        if plan.robust
        else "'nonrobust'"
    )
    if plan.z:
        code += f"df['{plan.d}'] = smf.wls('{plan.d} ~ {' + '.join(plan.z)}{controls}', df, weights={weights}).fit().fittedvalues\n"
    return f"""
import statsmodels.formula.api as smf
{code}fit = smf.wls('{plan.y} ~ {plan.d}{controls}', df, weights={weights}).fit(cov_type={errors})
estimate, se = fit.params['{_term(plan)}'], fit.bse['{_term(plan)}']
"""


def by_linearmodels(plan: Plan) -> str:
    code, effects = _groups(plan)
    weights = f"df['{plan.weights}']" if plan.weights else None
    errors = (
        f"'clustered', clusters={_clusters(plan)}" if plan.cluster else "'robust'" if plan.robust else "'unadjusted'"
    )
    if len(effects) == 2 and not (plan.z or code) and plan.cluster == plan.effects[:1]:
        code = f"df = df.set_index({effects}, drop=False)\n"
        formula = " + ".join([plan.d, *plan.x, "EntityEffects", "TimeEffects"])
        name, model = "PanelOLS", f"PanelOLS.from_formula('{plan.y} ~ {formula}', df, weights={weights})"
        errors = "'clustered', cluster_entity=True"
    elif len(effects) > 1 and not plan.z:
        slopes, absorbed = f"df[{[plan.d, *plan.x]}]", f"df[{effects}].astype('category')"
        name, model = "AbsorbingLS", f"AbsorbingLS(df['{plan.y}'], {slopes}, absorb={absorbed}, weights={weights})"
    else:
        treatment = f"[{plan.d} ~ {' + '.join(plan.z)}]" if plan.z else plan.d
        formula = " + ".join(["1", *plan.x, *(f"C({name})" for name in effects), treatment])
        name, model = "IV2SLS", f"IV2SLS.from_formula('{plan.y} ~ {formula}', df, weights={weights})"
    return f"""
from linearmodels.{"panel" if name == "PanelOLS" else "iv"} import {name}
{code}fit = {model}.fit(cov_type={errors})
estimate, se = fit.params['{_term(plan)}'], fit.std_errors['{_term(plan)}']
"""


def by_pyfixest(plan: Plan) -> str:
    slopes = " + ".join(plan.x if plan.z else (plan.d, *plan.x)) or "1"
    parts = filter(None, (slopes, " + ".join(plan.effects), plan.z and f"{plan.d} ~ {' + '.join(plan.z)}"))
    errors = {"CRV1": "+".join(plan.cluster)} if plan.cluster else "hetero" if plan.robust else "iid"
    return f"""
import pyfixest as pf
fit = pf.feols('{plan.y} ~ {" | ".join(map(str, parts))}', df, weights={plan.weights or None!r}, vcov={errors!r})
estimate, se = fit.coef()['{_term(plan)}'], fit.se()['{_term(plan)}']
"""


def by_numpy(plan: Plan) -> str:
    code, effects = _groups(plan)
    controls = plan.but(x=(*plan.x, *(f"C({name})" for name in effects)))
    if plan.cluster:
        sums = [*([name] for name in plan.cluster), list(plan.cluster)][: 2 * len(plan.cluster) - 1]
        parts = [f"(scores.groupby([df[name] for name in {names}]).sum() ** 2).sum()" for names in sums]
        variance = " + ".join(parts[:2]) + "".join(f" - {part}" for part in parts[2:])
    else:
        variance = "(scores**2).sum() * len(y) / left" if plan.robust else "residuals @ residuals / left * (row @ row)"
    return f"""
{code}root = np.sqrt({f"df['{plan.weights}'].to_numpy(float)" if plan.weights else "np.ones(len(df))"})[:, None]
W = np.column_stack([{controls.matrix() + ", " if controls.x else ""}np.ones(len(df))])
X = np.column_stack([df['{plan.d}'], W]) * root
y = df['{plan.y}'].to_numpy(float) * root[:, 0]
Z = {f"np.column_stack([df[{list(plan.z)}], W]) * root" if plan.z else "X"}
solver = np.linalg.pinv({"Z @ np.linalg.lstsq(Z, X, rcond=1e-12)[0]" if plan.z else "Z"}, rcond=1e-12)
residuals, row = y - X @ (solver @ y), solver[{[plan.d, *plan.x].index(_term(plan))}]
scores, left = pd.Series(row * residuals, index=df.index), len(y) - X.shape[1]
estimate, se = row @ y, np.sqrt({variance})
"""


def styles(lower: Callable[[Plan], tuple[str, Plan]], *, instrumented: bool = False) -> dict[str, Style]:
    """`lower` gives code that prepares the columns, and the regression on them."""

    def styled(style: Style) -> Style:
        return lambda plan: "\n".join([(steps := lower(plan))[0].strip(), style(steps[1]).strip()])

    plain = {"statsmodels": by_statsmodels, "linearmodels": by_linearmodels, "pyfixest": by_pyfixest, "numpy": by_numpy}
    return {name: styled(style) for name, style in plain.items() if not (instrumented and name == "statsmodels")}


def as_it_is(plan: Plan) -> tuple[str, Plan]:
    return "", plan


def interacted(plan: Plan) -> tuple[str, Plan]:
    centre = "0" if plan.keys.get("uncentred") else "X.mean(axis=0)"
    count = plan.keys.get("width", len(plan.x))
    code = f"""
X = {plan.matrix()}
X = X - {centre}
for j in range(X.shape[1]):
    df[f'c{{j}}'], df[f'dc{{j}}'] = X[:, j], X[:, j] * df['{plan.d}']
"""
    return code, plan.but(x=tuple(f"{kind}{j}" for kind in ("c", "dc") for j in range(count)))


def by_period(plan: Plan) -> tuple[str, Plan]:
    keys = plan.keys
    periods = [
        each
        for each in range(keys["first"], keys["first"] + keys["periods"])
        if each != keys["start"] + keys["reference_period"]
    ]
    target = keys["start"] + keys["target_period"]
    code = f"""
for period in {periods}:
    df[f'in_{{period}}'] = df['{keys["group"]}'] * (df['{plan.effects[-1]}'] == period)
"""
    return code, plan.but(d=f"in_{target}", x=(*plan.x, *(f"in_{each}" for each in periods if each != target)))


def in_a_window(plan: Plan) -> tuple[str, Plan]:
    keys = plan.keys
    width, order = keys.get("bandwidth") or "np.inf", keys.get("order", 1)
    kernel = "1.0" if keys.get("kernel") == "uniform" else f"1 - df['gap'].abs() / {width}"
    code = f"""
df['gap'] = df['{keys["running"]}'] - {keys["cutoff"]!r}
df = df[df['gap'].abs() < {width}].reset_index(drop=True)
df['side'] = (df['gap'] {"<" if keys.get("treated_side") == "below" else ">="} 0).astype(int)
df['kernel'] = {kernel}
for power in range(1, {order + 1}):
    df[f'line{{power}}'] = (df['gap'] / df['gap'].abs().max()) ** power
    df[f'bend{{power}}'] = df[f'line{{power}}'] * df['side']
"""
    slopes = [
        f"{kind}{power}"
        for kind in ("line", "bend")[: 1 if keys.get("one_slope") else 2]
        for power in range(1, order + 1)
    ]
    roles = {"z": ("side",)} if keys.get("fuzzy") else {"d": "side"}
    return code, plan.but(x=(*plan.x, *slopes), weights="kernel", **roles)


def by_rdrobust(plan: Plan, vce: str = "nn") -> str:
    keys = plan.keys
    options = {
        "c": keys["cutoff"],
        "p": keys.get("order", 1),
        "h": keys.get("bandwidth"),
        "kernel": keys.get("kernel", "triangular"),
    }
    columns = {"fuzzy": keys.get("fuzzy") and plan.d, "cluster": plan.cluster and plan.cluster[0], "covs": list(plan.x)}
    arguments = [f"{name}={value!r}" for name, value in options.items()]
    arguments += [f"{name}=df[{value!r}]" for name, value in columns.items() if value] + [f"vce={vce!r}"] * (
        not plan.cluster
    )
    row = 2 if keys.get("inference") == "robust" else 0
    sign = "-" if keys.get("treated_side") == "below" and not keys.get("fuzzy") else ""
    return f"""
from rdrobust import rdrobust
fit = rdrobust(df['{plan.y}'], df['{keys["running"]}'], {", ".join(arguments)})
estimate, se = {sign}fit.coef.iloc[{row}, 0], fit.se.iloc[{2 - row if keys.get("mismatched") else row}, 0]
"""
