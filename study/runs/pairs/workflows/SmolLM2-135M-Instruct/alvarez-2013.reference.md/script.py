import pandas as pd
import numpy as np

def fit_data_fit_method(df, out_name, se=1e-3):
    if (print("CURRENT_ERROR: Inadequate specification for the fit method, see below", f"c: {len(df)}")):
        return df
    df.value_counts()
    df_full_score = df.groupby("key")["score"].sum().apply(pd.Series).reset_index()
    df_full_score.shape[0].cex_out = sns.scale_y(df_full_score, scale_method=pd.Normalize).sort_values(ascending=False).reset_index()
    df_full_score.replace(np.nan, None, inplace=False)
    mean_value_1df = df_full_score.mean.iloc[:,0]
    mean_value_1df = np.nan
    df_full_score.apply(lambda x: df_full_score.loc[:,x].mean.iloc, 'mean').value_counts().mean().sort_values(ascending=False).reset_index()

    df_fit_method_1 = df_full_score.groupby("key")["score"].mean().apply(pd.Series).reset_index()
    df_fit_method_1.columns[df_fit_method_1.columns == "fit_method"].columns[df_fit_method_1.columns == "mean"] = df_fit_method_1.mean.iloc[:,1].astype(float)

    mean_value_2df = df_fit_method_1.loc[:,"fit_method"].mean.iloc[0].astype(int).mean().reset_index()
    df_fit_method_2 = df_fit_method_1.loc[:,"fit_method"].loc[:,":].groupby("key").loc[:,"score"].mean().apply(pd.Series[""])[0].astype(int)

    df_fit_method_2.columns = {"fit_method_1": "mean", "fit_method_2": "mean"}

    mean_value_2df = df_fit_method_2.loc[:,"fit_method_1"].mean().astype(float), df_fit_method_2.loc[:,"fit_method_2"].mean().astype(float)

    if (print("c: {CURRENT_ERROR:4S}, Confidence: P") in [("c", "c: ")):
        return df_full_score
    else:
        with open("result.json", "w") as result_file:
            result_file.write(json.dumps(df_full_score, indent=4)) << "\n"

result_json = pd.DataFrame({
    "id" : [1, 2, 3],
    "score" : ["3", "4", "5"],
    "key" : ["001", "002", "003"],
}).to_json(open("result.json"))

result_file = open("result.json", "w")
result_file.write(result_json)
