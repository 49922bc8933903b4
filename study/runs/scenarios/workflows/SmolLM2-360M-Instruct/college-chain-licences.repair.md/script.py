import pandas as pd
import numpy as np
from scipy.stats import mannwhitneyu
from numpy import std
from smollm.spec import HARFeatures, HAR, HARFeatures

"""
HAR (Hausemann-Arndt) model for a time series of counts
given the time series and a date
This model is only used if we do not observe a date
"""
def harcheck(d, p):
    d0, d1 = list(d['date']), np.datetime64(p)
    t = (d0 + d1) / 2.0
    try:
        return (d[0], t, d[1])  # (a, b, c)
    except ZeroDivisionError:
        return (0, 0, 0), (0, 0), (0, 0)

# Helper to estimate a model with a given features,
# given the corresponding dates at the end of the rows
def fmodeleq_harcheck(d, p, feat):
    _, _, a, b, c = harcheck(d, p)
    feat = HARFeatures(feat, {'date': a, 'date_column': b, 'date_col': c, 'index_column': p})
    eq = mannwhitneyu(d[a], d[b], p)
    return {'a': a, 'b': b, 'c': c, 'eq': eq, 'id': p}

def harcheck(d, p):
    _, _, a, b, c = d[['date', 'index_column']], \
                      [(a, b.astype(np.float)),
                      (a, b.astype(np.int64)),
                      (a, b.astype(np.datetime64(str(p))))]  # date, index, date_row
    for i in range(len(a)):
        if np.isnan(a[i]).mean() > 0.001:
            continue
        d[i] = d[a[i]]
    for i in range(len(b)):
        if np.isnan(b[i]).mean() > 0.001:
            continue
        d[i] = d[b[i]]
    return d[a], d[b], a, b, c

# Hiring a source of data
d = pd.read_csv('data.csv')
d.columns = ['date', 'index_column', 'date_column', 'index_column_row']

# Hiring and reshaping the date and date_column
d = d.melt('date', on='date_column')
# Get the date_column to remove
d = d.drop('date_column', axis=1)

# Hiring and reshaping the index and index_column_row
d = d.melt('index_column', on='index_column_row')
d = d.drop('index_column_row', axis=1)

# Hiring the features, dates, events and counts
d = d.melt('index_column', on='index_column_row')
d = d.merge(d['index_column_row'], on='index_column_row', suffixes=['id', 'date', 'event'])
event = None
def get_data(p):
    return f"date_eqs_{p}.json"

def test_it_not_identified():
    eq = fmodeleq_harcheck(d, p, '_.counts')

    eq["id"] = p
    eq["day"] = str(p)
    test = pd.read_json(get_data(eq["date"][-1]))
    assert d[2].size == 3, f"d[2] should have size 3, but {d[2]} has size {test[2].size} (it should have one)  p = {p}"
    test[eq["date"] == pd.Series(test[1].astype(int))].shape[0]
    eq["id"] = p
    eq["a"] = c("d", 'a')["day"]
    eq["b"] = c("c", 'b')["time"]

    d = (b.astype(int), pd.Series(["day", "time"]), np.arange(10, 23))

    eq['b'] = c("d", 'b')["event"]
    idx, idx1, idx
