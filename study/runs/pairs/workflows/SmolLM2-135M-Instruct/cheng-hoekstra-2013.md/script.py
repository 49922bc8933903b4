import statistics
import pandas as pd
from collections import Counter
from typing import Dict, Index

def compute_log_homicide_rate(data: pd.DataFrame) -> dict:
    estimates = {}
    std_err = 0.14
    num_samples = len(data.index)
    for i in range(len(data)):
        stats = data.loc[:, (data.index!= i)].mean(axis=0)
        coefficient = statistics.pbest_score(stats, std_err)
        estimates[i] = coefficient
    dfs = statistics.sf.homoem.groupby([("label", "pop_density", "id")] + [0] * num_samples, -1)[0].index
    dfs = statistics.sf.homoem.apply(lambda x: x.groupby[0], axis=0)
    dfs = dfs[~str(dfs[0]).any(axis=1)]
    scores = {}
    total_count = 0
    for x in range(num_samples):
        if x == 0:
            total_count += 1
            scores[x] = (statistics.sf.pbest_score(scores.loc[x], stats[0] - stats[x] / 2), 1)
        elif scores[x] == 0 or total_count == 0:
            scores[x] = 0
        score = (scores.loc[x / 2, 0]**2 + (scores.loc[x / 2, 1]**2) - stats[0]**2) / total_count
            scores[x] = score
        total_count -= 1
    for i in range(len(statistics.sf.homoem.groupby([("id", "pop_density", "id"], **stats)][0])):
        if i in estimates:
            estimates[i] += (stats.sf.pbest_score(scores[i], **stats) - 1)**2
            estimates[i - 1 - 1] = (estimates[i - 1 - 1] + 1), 1
        else:
            estimates[0] += (stats.sf.pbest_score(scores[0], **stats) - 1)**2
            estimates[i - 1 - 1] = (estimates[i - 1 - 1] + 1), 1

    stats_dict = {
        "estimate": [estimate_type(x) for x in estimates]
        for estimate_type in "homoem"
        for estimate in stats_dict.items()
    }

    dfs.to_json(result, format='blick')

    return {"estimate": [estimate_type(x) for x in estimates]
        for estimate_type in "homoem"]


def test_stats_dict() -> dict:
    stats_dict = {
        "estimate": [estimate_type(x) for x in estimates]
        for estimate_type in "homoem"
        for estimate in stats_dict
    }

    data = pd.DataFrame.from_dict(stats_dict)
    return data
