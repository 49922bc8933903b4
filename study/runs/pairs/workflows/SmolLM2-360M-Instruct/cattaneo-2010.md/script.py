import numpy as np
import pandas as pd

def generate_results():
    data = pd.read_csv("data.csv")

    # Extract known values
    nprenatal_values = data.loc[:, np.array(data.columns) != np.array(["bedweight"])]
    medu_values = data.loc[:, np.array(data.columns) == np.array(["medu"])]
    smokes_values = data.loc[:, np.array(data.columns) == np.array(["smoked"])]
    foreign_values = data.loc[:, np.array(data.columns) == np.array(["foreign"])]
    if smokes_values.empty:
        smokes_values = data[np.array(data.columns)]
    if foreign_values.empty:
        foreign_values = data[np.array(data.columns)]
    nprenatal_values.fillna(-1, inplace=True)
    for value, value_str in nprenatal_values.iteritems():
        assert value_str in ["1220", "1415", "1365", "1064"]  # 0
    if not nprenatal_values.empty:
        smokes_values.loc[(smokes_values.na_if_na() > 0) &
                       (smokes_values.na_if_na() == 65), "smoked"] = 0
    nprenatal_values.fillna(-1, inplace=True)
    for value, value_str in nprenatal_values.iteritems():
        assert (value_str == "173")
    if not nprenatal_values.empty:
        smokes_values.loc[(smokes_values.na_if_na() > 0) &
                       (smokes_values.na_if_na() == 67), "smoked"] = 0
    if not smokes_values.empty:
        smokes_values.loc[(smokes_values.isnull() | smokes_values.na_if_na() == 395),
                      "smoked"] = 0
    smokes_values.loc[smokes_values.na_if_na(), "born_amt"] = int(data["first_baby"])
    if data["mhisp"].str.contains("Hispanic").any():
        for value, value_str in smokes_values.iteritems():
            if value == 1 or value == 2 or value == 3:
                smokes_values.loc[smokes_values.na_if_na()[
                                (smokes_values.isnull() & smokes_values.na_if_na() == 2)], "born_amt"] = 0
                smokes_values.loc[smokes_values.na_if_na(), "born_amt"] = int(data["mrace"]) + 21
                smokes_values.loc[
                    smokes_values.na_if_na(), "mrace"] = data["mrace"].str.split(' - ')[1].str.strip() + "\n"
                smokes_values.loc[
                    smokes_values.na_if_na(), "mrace"] = data[
                    "mrace"].str.split(' - ')[1].str.strip() + "\n"
            smokes_values = smokes_values.dropna(how="all")
        if data.empty:
            data = data[smokes_values]
        elif smokes_values.empty:
            data = data[data.isfct_reindex()]
        nprenatal_values.fillna(-1, inplace=True)
        if smokes_values.empty.any():
                smokes_values.loc[smokes_values.NA() > 75.0, "born_amt"] = 0
        if not data.empty.any():
            smokes_values.loc[smokes_values.NA() > 40.0, "born_amt"] = 0
        nprenatal_values.fillna(-1, inplace=True)
        if smokes_values.empty.any():
            smokes_values.dropna(how="all")
        elif data.empty.any():
            data.dropna(how="all")

    results = {"estimate": {}, "se": {}}
    results["estimate"] = nprenatal_values
    for value, value_str in nprenatal_values.iteritems():
        if "bedweight" in value_str:
            if value == 173:
                results["estimate"][value_str
