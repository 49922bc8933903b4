"""Made-up sources with the layout and the quirks of the benchmarks that are imported."""

import csv
import io
import json

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from support import invoke, write_files

SCENARIOS, DATA, PAPERS = "experiments/exp_b/scenarios", "experiments/exp_b/data", "experiments/exp_a/papers"


def imported(kind, source, out, *options):
    """The report of an import that succeeded."""
    result = invoke("import", kind, source, "--out", out, "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def notes(report, kind="flagged"):
    found = {}
    for note in (note for note in report["notes"] if note["kind"] == kind):
        found[note["subject"]] = f"{found.get(note['subject'], '')}{note['reason']}. "
    return found


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def as_csv(rows, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _panel(random):
    frame = pd.DataFrame(
        [(unit, period) for period in range(1, 7) for unit in range(60)], columns=["unit_id", "period"]
    )
    frame = frame.assign(treated=1 * (frame.unit_id < 30), post=1 * (frame.period >= 4))
    frame["treat_x_post"] = frame.treated * frame.post
    noise = random.normal(0, 0.4, 60)[frame.unit_id] + random.normal(0, 0.3, len(frame))
    frame["y"] = (frame.treated + frame.post / 2 + 0.6 * frame.treat_x_post + noise).round(4)
    return frame, smf.ols("y ~ treat_x_post + C(unit_id) + C(period)", frame).fit().params["treat_x_post"]


def _returns(random):
    frame = pd.DataFrame(
        [(stock, day) for stock in range(40) for day in range(-10, 11)], columns=["stock_id", "event_day"]
    )
    market, beta = random.normal(0, 0.012, len(frame)).round(6), random.uniform(0.6, 1.5, 40).round(4)[frame.stock_id]
    returns = beta * market - 0.02 * (frame.event_day >= 0) + random.normal(0, 0.012, len(frame))
    frame = frame.assign(ret=returns.round(6), mkt_ret=market, beta=beta)
    return frame, smf.ols("ret ~ mkt_ret + I(1 * (event_day >= 0))", frame).fit().params.iloc[-1]


def _instrumented(random):
    z, hidden, controls = random.integers(0, 2, 400), random.normal(size=400), random.normal(size=400)
    x = 0.7 * z + hidden / 2 + random.normal(0, 0.3, 400)
    frame = pd.DataFrame({"y": x / 2 + hidden / 2 + random.normal(0, 0.2, 400), "x": x, "z": z, "controls": controls})
    reduced, first = (smf.ols(f"{name} ~ z + controls", frame.round(4)).fit().params["z"] for name in "yx")
    return frame.round(4), reduced / first


def _threshold(random):
    running = np.r_[0.80002, random.uniform(size=499)]  # rounding moves the first onto the window's edge
    treated, near = 1 * (running >= 0.5), 1 * (abs(running - 0.5) <= 0.3)
    y = 0.4 * running + 0.3 * treated + random.normal(0, 0.12, 500)
    frame = pd.DataFrame({"running_var": running, "treated": treated, "y": y, "near_cutoff": near}).round(4)
    return frame, smf.ols("y ~ treated * I(running_var - 0.5)", frame[near == 1]).fit().params["treated"]


_FAMILIES = {
    "s01": ("DID", _panel, "Sixty shops over six months. The levy starts in period 4."),
    "s02": ("EVENT_STUDY", _returns, "Fit on days \N{MINUS SIGN}10 to \N{MINUS SIGN}3; the event window is [0, +7]."),
    "s03": ("IV", _instrumented, "Four hundred farms, of which some drew a voucher, z."),
    "s04": ("RDD", _threshold, "Pupils with a score of 0.5 or more get a grant."),
    "s05": ("DID", _panel, "Sixty shops. post is 1 where period>=5."),
}


def write_release(root, outputs=(), only=tuple(_FAMILIES)):
    """`outputs` are a task, a model, the text and the stop reason of each cached reply."""
    files, targets = {}, []
    for seed, name in enumerate(_FAMILIES):
        family, simulate, story = _FAMILIES[name]
        if name not in only:
            continue
        (frame, estimate), path = simulate(np.random.default_rng(seed)), f"{DATA}/{name}_data.csv"
        told = {"title": "A study", "research_question": "What is the effect?", "data_description": story}
        record = {"scenario_id": name, "method_family": family, "difficulty": "easy", "data_file": path, **told}
        files |= {path: frame.to_csv(index=False), f"{SCENARIOS}/{name}.json": json.dumps(record)}
        targets.append({"scenario_id": name, "estimated": round(estimate, 6)})
    labels = {"paper_01": "IV", "paper_02": "OTHER", "paper_03": None}
    for name in (*labels, "_quarantine/paper_04"):
        told = {"research_question": "Why?", "data_description": "Towns.", "institutional_context": "A reform."}
        record = {"paper_id": name[-8:], "method_family": "DID", "title": "A paper", "source": "A journal", **told}
        files[f"{PAPERS}/{name}_did_easy.json"] = json.dumps(record)
    for task, model, text, stop in outputs:
        folder, key = ("exp_a", "paper_id") if task.startswith("paper") else ("exp_b", "scenario_id")
        response = {"model": model, "content": text, "stop_reason": stop, "input_tokens": 5, "output_tokens": 9}
        record = {key: task, "model": model, "run_at": "2026-01-02T03:04:05.678", "llm_response": response}
        files[f"experiments/{folder}/outputs/{task}_{model.replace('/', '-')}.json"] = json.dumps(record)
    files["audit/dgp_verification.json"] = json.dumps({"results": targets})
    decisions = [{"paper_id": name, "new_method": label} for name, label in labels.items()]
    return write_files(root, files | {"audit/gt_aggregate_decisions.json": json.dumps(decisions)})


def survey():
    random, rows = np.random.default_rng(7), 480
    frame = pd.DataFrame({"state": np.arange(rows) // 12, "year": 2000 + np.arange(rows) % 2})
    frame = frame.assign(age=random.integers(20, 60, rows), offer=random.integers(0, 2, rows))
    frame = frame.assign(margin=random.uniform(20, 80, rows).round(2), reformed=1 * (frame.state < 20))
    frame["won"] = 1 * (frame.margin >= 50)
    frame["training"] = 1 * (frame.offer + frame.age / 40 + random.normal(0, 0.5, rows) > 1.5)
    effects = 2 * frame.training + 3 * frame.won + frame.reformed * (frame.year - 2000)
    frame["log wage"] = (
        effects + frame.age / 10 + random.normal(0, 1, 40)[frame.state] + random.normal(size=rows)
    ).round(3)
    return frame.assign(employed=1 * (frame["log wage"] > 7))


def question(method="ols", effect=None, **fields):
    told = {"name": "A study", "query": "Does training pay?", "dataset_path": "data/real_data/my survey.csv"}
    told["dataset_description"] = "A survey with wage, training, age and region."
    roles = {"outcome_var": "log wage", "treatment_var": "training", "control_variables": "age"}
    gaps = dict.fromkeys(("instrument_var", "running_var", "temporal_var", "state_var", "std_error"), float("nan"))
    return told | roles | gaps | {"method": method, "effect": effect} | fields


def write_causcibench(root, questions):
    files = {
        "data/json/real_data.json": json.dumps(questions),
        "data/real_data/my survey.csv": survey().to_csv(index=False),
    }
    return write_files(root, files)
