"""Scripts that match, weight, learn, or go through a mediator."""

from error_table.plan import Plan

_SEARCHES = {
    "scipy": """from scipy.spatial.distance import cdist
def nearest(own, pool):
    distances = cdist(own, pool, 'sqeuclidean')
    return distances <= np.sort(distances, axis=1)[:, [k - 1]] + 1e-13""",
    "sklearn": """from sklearn.neighbors import NearestNeighbors
def nearest(own, pool):
    return NearestNeighbors(n_neighbors=k).fit(pool).kneighbors_graph(own).toarray()""",
    "statsmodels": """from scipy.spatial import KDTree
def nearest(own, pool):
    chosen = np.zeros((len(own), len(pool)))
    np.put_along_axis(chosen, KDTree(pool).query(own, k=list(range(1, k + 1)))[1], 1, axis=1)
    return chosen""",
}


def _arrays(plan: Plan) -> str:
    return f"X, d, y = {plan.matrix()}, df['{plan.d}'].to_numpy(float), df['{plan.y}'].to_numpy(float)"


def _chance(plan: Plan, library: str) -> str:
    """Code for `chance(X, d)`."""
    if library == "statsmodels" or plan.keys.get("link") == "probit":
        model = "Probit" if plan.keys.get("link") == "probit" else "Logit"
        return f"import statsmodels.api as sm\ndef chance(X, d):\n    return sm.{model}(d, sm.add_constant(X)).fit(disp=0).predict()"
    if library == "sklearn":
        return f"""from sklearn.linear_model import LogisticRegression
def chance(X, d):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return LogisticRegression({"C=np.inf, " * bool(plan.keys.get("is_stated", True))}max_iter=1000).fit(Z, d).predict_proba(Z)[:, 1]"""
    return """def chance(X, d):
    Z = np.column_stack([np.ones(len(d)), (X - X.mean(axis=0)) / X.std(axis=0)])
    slopes = np.zeros(Z.shape[1])
    for _ in range(8):
        p = 1 / (1 + np.exp(-Z @ slopes))
        slopes += np.linalg.solve((Z.T * (p * (1 - p))) @ Z, Z.T @ (d - p))
    return 1 / (1 + np.exp(-Z @ slopes))"""


def matching(plan: Plan, library: str) -> str:
    points = {
        "inverse_variance": "points = X / X.std(axis=0, ddof=1)",
        "mahalanobis": "points = X @ np.linalg.cholesky(np.linalg.inv(np.atleast_2d(np.cov(X.T))))",
        "propensity": f"{_chance(plan, library)}\npoints = 1000 * chance(X, d)[:, None]",
        "raw": "points = X",
    }[plan.keys.get("metric", "inverse_variance")]
    reuse = "noise * (uses**2 - squares + 2 * uses * wanted).sum()"
    variance = (
        "gaps.var(ddof=1) / len(gaps)"
        if plan.keys.get("paired")
        else f"(gaps.var() * len(gaps) + {reuse}) / len(gaps) ** 2"
    )
    return f"""
{_arrays(plan)}
{points}
k = {plan.keys.get("neighbours", 1)}
{_SEARCHES[library]}
gaps, spreads = [], []
uses, squares, wanted = np.zeros((3, len(y)))
for arm in {(1, 0) if plan.keys.get("estimand") == "ate" else (1,)}:
    own = d == arm
    w = nearest(points[own], points[~own])
    w = w / w.sum(axis=1, keepdims=True)
    gaps += list((2 * arm - 1) * (y[own] - w @ y[~own]))
    spreads += list(w @ y[~own] ** 2 - (w @ y[~own]) ** 2)
    uses[~own], squares[~own], wanted[own] = w.sum(axis=0), (w**2).sum(axis=0), 1
gaps = np.array(gaps)
noise = (gaps.var() + np.mean(spreads)) / 2
estimate, se = gaps.mean(), np.sqrt({variance})
"""


def _weights(plan: Plan) -> str:
    trim, clip = plan.keys.get("trim", 0), plan.keys.get("clip", 0)
    return f"""def weigh(X, d):
    p = np.clip(chance(X, d), {clip}, {1 - clip})
    kept = (p >= {trim}) & (p <= {1 - trim})
    target = kept * {"d" if plan.keys.get("estimand") == "att" else "1.0"}
    return target, kept * (d / p + (1 - d) / (1 - p)){" * p" * (plan.keys.get("estimand") == "att")}"""


def weighting(plan: Plan, library: str) -> str:
    totals = ("w @ d", "w @ (1 - d)") if plan.keys.get("normalise", True) else ("target.sum()",) * 2
    effect = f"""def effect(X, d, y):
    target, w = weigh(X, d)
    return (w * d) @ y / ({totals[0]}) - (w * (1 - d)) @ y / ({totals[1]})
estimate = effect(X, d, y)"""
    if library == "numpy":
        error = """random = np.random.default_rng(1)
se = np.std([effect(X[rows], d[rows], y[rows]) for rows in random.integers(len(y), size=(300, len(y)))], ddof=1)"""
    else:
        error = f"""import statsmodels.api as sm
w = weigh(X, d)[1]
se = sm.WLS(y[w > 0], sm.add_constant(d[w > 0]), w[w > 0]).fit(cov_type={"HC1" if plan.robust else "nonrobust"!r}).bse[1]"""
    return "\n".join([_arrays(plan), _chance(plan, library), _weights(plan), effect, error])


def augmented(plan: Plan, library: str) -> str:
    predict = {
        "statsmodels": "import statsmodels.api as sm\nm1, m0 = (sm.OLS(y[d == arm], sm.add_constant(X)[d == arm]).fit().predict(sm.add_constant(X)) for arm in (1, 0))",
        "sklearn": "from sklearn.linear_model import LinearRegression\nm1, m0 = (LinearRegression().fit(X[d == arm], y[d == arm]).predict(X) for arm in (1, 0))",
        "numpy": "Z = np.column_stack([np.ones(len(y)), X])\nm1, m0 = (Z @ np.linalg.lstsq(Z[d == arm], y[d == arm])[0] for arm in (1, 0))",
    }[library]
    return f"""
{_arrays(plan)}
{_chance(plan, library)}
{_weights(plan)}
{predict}
target, w = weigh(X, d)
scores = target * (m1 - m0) + w * d * (y - m1) - w * (1 - d) * (y - m0)
estimate = scores.sum() / target.sum()
se = np.linalg.norm(scores - estimate * target) / target.sum()
"""


def learning(plan: Plan, library: str) -> str:
    learner = {
        "lasso": "make_pipeline(StandardScaler(), LassoCV(cv=3, alphas=20))",
        "quadratic": "make_pipeline(StandardScaler(), PolynomialFeatures(2), LinearRegression())",
    }.get(plan.keys.get("learner", ""), "make_pipeline(LinearRegression())")
    start = f"""
from sklearn.linear_model import LassoCV, LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
{_arrays(plan)}
learner = lambda: {learner}
"""
    if library == "econml":
        return f"""{start}from econml.dml import LinearDML
result = LinearDML(model_y=learner(), model_t=learner(), cv=5, random_state=7).fit(y, d, W=X).ate_inference()
estimate, se = result.mean_point, result.stderr_mean
"""
    left = f"u, v = (each - cross_val_predict(learner(), X, each, cv=KFold(5, shuffle=True, random_state={len(library)})) for each in (y, d))"
    if library == "statsmodels":
        return f"{start}{left}\nimport statsmodels.api as sm\nfit = sm.OLS(u, v).fit(cov_type='HC1')\nestimate, se = fit.params[0], fit.bse[0]"
    return f"{start}{left}\nestimate = v @ u / (v @ v)\nse = np.linalg.norm(v * (u - estimate * v)) / (v @ v)"


def front_door(plan: Plan, library: str) -> str:
    mediator, held = plan.keys["mediator"], [*plan.x, *[plan.d] * plan.keys.get("holds_treatment", True)]
    if library == "numpy":
        return f"""
def slope(rows, outcome, columns):
    return np.linalg.lstsq(np.column_stack([rows[columns], np.ones(len(rows))]), rows[outcome])[0][0]
effect = lambda rows: slope(rows, '{mediator}', {[plan.d, *plan.x]}) * slope(rows, '{plan.y}', {[mediator, *held]})
estimate, se = effect(df), np.std([effect(df.sample(frac=1, replace=True, random_state=seed)) for seed in range(200)])
"""
    code = f"""
import statsmodels.formula.api as smf
first = smf.ols('{mediator} ~ {" + ".join([plan.d, *plan.x])}', df).fit(cov_type={"HC1" if plan.robust else "nonrobust"!r})
second = smf.ols('{plan.y} ~ {" + ".join([mediator, *held])}', df).fit(cov_type={"HC1" if plan.robust else "nonrobust"!r})
a, b = first.params['{plan.d}'], second.params['{mediator}']
estimate, se = a * b, np.hypot(b * first.bse['{plan.d}'], a * second.bse['{mediator}'])
"""
    if library == "statsmodels":
        return code
    return f"""{code}from dowhy import CausalModel
columns = {{'t': '{plan.d}', 'm': '{mediator}', 'y': '{plan.y}'}}
left = pd.DataFrame({{new: smf.ols(old + ' ~ {" + ".join(["1", *plan.x])}', df).fit().resid for new, old in columns.items()}})
model = CausalModel(left, 't', 'y', graph='digraph {{t -> m; m -> y; u -> t; u -> y}}')
estimate = model.estimate_effect(model.identify_effect(), method_name='frontdoor.two_stage_regression').value
"""
