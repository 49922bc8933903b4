"""Scripts for staggered starts, one treated unit, and stock returns."""

from error_table.plan import Plan


def _wide(plan: Plan) -> str:
    keys = plan.keys
    covariates = f"units[{list(plan.x)}].to_numpy(float)"
    return f"""wide = df.pivot(index='{keys["unit"]}', columns='{keys["time"]}', values='{plan.y}')
units = df.groupby('{keys["unit"]}').first()
Y, G, X, times = wide.to_numpy(), units['{keys["cohort"]}'].to_numpy(), {covariates}, list(wide.columns)
def cells(G):
    for g in np.unique(G[G > 0]):
        for t in (t for t in times if t >= g):
            size = {{'simple': (G == g).sum(), 'group': (G == g).sum() / (times[-1] + 1 - g), 'cells': 1}}[{keys.get("aggregation", "simple")!r}]
            yield G == g, {"(G == 0) | (G > t)" if keys.get("control_group") == "not_yet" else "G == 0"}, times.index(t), times.index(g - 1), size"""


def cohorts_by_pandas(plan: Plan) -> str:
    """Influence functions, with the covariates' slopes taken as known."""
    variance = (
        "((shares[:, None] * parts) ** 2).sum()" if plan.keys.get("independent") else "((shares @ parts) ** 2).sum()"
    )
    return f"""
{_wide(plan)}
effects, parts, sizes = [], [], []
for own, others, now, base, size in cells(G):
    change, Z = Y[:, now] - Y[:, base], np.column_stack([np.ones(len(G)), X])
    solver = np.linalg.pinv(Z[others])
    left = change - Z @ solver @ change[others]
    part = own * (left - left[own].mean()) / own.sum()
    part[others] = -(Z[own].mean(axis=0) @ solver) * left[others]
    effects.append(left[own].mean()), parts.append(part), sizes.append(size)
shares, parts = np.array(sizes) / sum(sizes), np.array(parts)
estimate, se = shares @ effects, np.sqrt({variance})
"""


def cohorts_by_bootstrap(plan: Plan) -> str:
    """Doubly robust where there are covariates."""
    return f"""
{_wide(plan)}
def compare(change, d, Z):
    left, slopes = change - Z @ np.linalg.lstsq(Z[~d], change[~d])[0], np.zeros(Z.shape[1])
    for _ in range(7 if Z.shape[1] > 1 else 0):
        p = 1 / (1 + np.exp(-Z @ slopes))
        slopes += np.linalg.solve((Z.T * (p * (1 - p))) @ Z, Z.T @ (d - p))
    return left[d].mean() - np.average(left[~d], weights=np.exp(Z[~d] @ slopes))
def effect(Y, G, X):
    Z, found = np.column_stack([np.ones(len(G)), X]), []
    for own, others, now, base, size in cells(G):
        used = own | others
        found.append((compare(Y[used, now] - Y[used, base], own[used], Z[used]), size))
    return np.average([each[0] for each in found], weights=[each[1] for each in found])
samples = np.random.default_rng(3).integers(len(G), size=(200, len(G)))
estimate, se = effect(Y, G, X), np.std([effect(Y[rows], G[rows], X[rows]) for rows in samples], ddof=1)
"""


def cohorts_by_stacking(plan: Plan) -> str:
    return f"""
import statsmodels.api as sm
from scipy.linalg import block_diag
{_wide(plan)}
blocks, changes, members, contrast = [], [], [], []
for own, others, now, base, size in cells(G):
    used, Z = own | others, np.column_stack([np.ones(len(G)), X - X[own].mean(axis=0)])
    blocks.append(np.column_stack([Z * own[:, None], Z])[used])
    changes += list(Y[used, now] - Y[used, base])
    members += list(np.flatnonzero(used))
    contrast += [size] + [0] * (2 * Z.shape[1] - 1)
fit = sm.OLS(changes, block_diag(*blocks)).fit(cov_type='cluster', cov_kwds={{'groups': np.array(members)}})
test = fit.t_test(np.array(contrast) / sum(contrast))
estimate, se = test.effect.item(), test.sd.item()
"""


def cohorts_by_pyfixest(plan: Plan) -> str:
    """Sun and Abraham's dummies, for the mean over treated rows against the never treated."""
    unit, time, cohort = (plan.keys[role] for role in ("unit", "time", "cohort"))
    return f"""
import pyfixest as pf
names, rows = [], {{}}
for (g, t), cell in df[df['{cohort}'] > 0].groupby(['{cohort}', '{time}']):
    if t != g - 1:
        names.append(f'g{{g}}_t{{t}}')
        df[names[-1]], rows[names[-1]] = df.index.isin(cell.index) * 1, len(cell) * (t >= g)
fit = pf.feols('{plan.y} ~ ' + ' + '.join(names) + ' | {unit} + {time}', df, vcov={{'CRV1': '{unit}'}})
shares = pd.Series(rows)[fit.coef().index].to_numpy() / sum(rows.values())
estimate, se = shares @ fit.coef(), np.sqrt(shares @ fit._vcov @ shares)
"""


def cohorts_by_did2s(plan: Plan) -> str:
    unit, time = plan.keys["unit"], plan.keys["time"]
    return f"""
import pyfixest as pf
fit = pf.did2s(df, '{plan.y}', '~ 0 | {unit} + {time}', '~ {plan.d}', treatment='{plan.d}', cluster='{unit}')
estimate, se = fit.coef()['{plan.d}'], fit.se()['{plan.d}']
"""


def donors(plan: Plan, library: str) -> str:
    keys = plan.keys
    solve = {
        "scipy": """from scipy.optimize import minimize
loss, gradient = lambda w: ((b - A @ w) ** 2).sum(), lambda w: 2 * A.T @ (A @ w - b)
total = {'type': 'eq', 'fun': lambda w: w.sum() - 1}
w = minimize(loss, np.full(n, 1 / n), jac=gradient, bounds=[(0, 1)] * n, constraints=total, method='SLSQP', tol=1e-9).x""",
        "cvxpy": """import cvxpy
shares = cvxpy.Variable(n, nonneg=True)
cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(b - A @ shares)), [cvxpy.sum(shares) == 1]).solve()
w = shares.value""",
        "sklearn": """from sklearn.linear_model import LinearRegression
w = LinearRegression(fit_intercept=False, positive=True).fit(np.vstack([A, np.full(n, 1e4)]), [*b, 1e4]).coef_""",
        "equal": "w = np.full(n, 1 / n)",
        "free": "w = np.linalg.lstsq(A, b)[0]",
    }[keys.get("donor_weights", library)]
    return f"""
wide = df.pivot(index='{keys["time"]}', columns='{keys["unit"]}', values='{plan.y}')
own, before = wide.pop({keys["treated_unit"]!r}), wide.index < {keys["first_treated"]}
scale = own.std()
A, b, n = wide[before].to_numpy() / scale, own[before].to_numpy() / scale, wide.shape[1]
{solve}
gaps = (own - wide @ w)[~before]
estimate, se = gaps.{keys.get("summary", "mean()")}, None
"""


def stocks(plan: Plan, library: str) -> str:
    keys, factors = plan.keys, list(plan.x)
    expected = {
        "statsmodels": f"smf.ols('{plan.y} ~ {' + '.join(factors)}', quiet).fit().predict(rows)",
        "sklearn": f"LinearRegression().fit(quiet[{factors}], quiet['{plan.y}']).predict(rows[{factors}])",
        "numpy": f"rows[{factors}].assign(one=1) @ np.linalg.lstsq(quiet[{factors}].assign(one=1), quiet['{plan.y}'])[0]",
        "zero": "0",
        "mean": f"quiet['{plan.y}'].mean()",
        "market": f"rows['{factors[0]}']",
    }[keys.get("benchmark", library)]
    imports = {
        "statsmodels": "import statsmodels.formula.api as smf",
        "sklearn": "from sklearn.linear_model import LinearRegression",
    }
    day, (first, last), (start, end) = f"rows['{keys['event_time']}']", keys["event_window"], keys["estimation_window"]
    se = "np.std(totals, ddof=1) / np.sqrt(len(totals))" if plan.robust else "np.sqrt(sum(variances)) / len(totals)"
    return f"""
{imports.get(library, "")}
totals, variances = [], []
for _, rows in df.groupby('{keys["unit"]}'):
    quiet = rows[{day}.between({start}, {end})]
    excess = rows['{plan.y}'] - {expected}
    totals.append(excess[{day}.between({first}, {last})].{keys.get("summary", "sum()")})
    variances.append({last - first + 1} * excess[quiet.index].var(ddof={len(factors) + 1}))
estimate, se = np.mean(totals), {se}
"""
