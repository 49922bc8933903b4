import pandas as pd
import numpy as np
import os

def standardize_data(data):
    temp = data.copy()
    temp[["homicide", "sid", "jhcitizen_c"]] = temp[["homicide", "sid", "jhcitizen_c"]] - temp[["homicide", "jhcitizen_c"]]
    temp = temp.drop(columns=["homicide", "jhcitizen_c"])
    temp["year"] = temp["year"] - 1944                            # Convert to year
    temp["year"] = pd.to_datetime(temp["year"], monthfirst=True)      # Convert to date
    temp = pd.DataFrame(temp)
    temp = temp.pivot_table(index=temp["year"], columns=temp["sid"], values=temp["homicide"])
    temp = temp.pivot_table(index=temp["year"], columns=temp["jhcitizen_c"], values=temp["sid"])                              
    return temp

def write_results(results, filename):
    with open(filename, "w") as f:
        json.dump(results, f, indent=2)

def read_results(filename):
    results = pd.read_csv(filename)
    results = results.set_index("year")                                 ### This creates an index, not a copy
    return results

def write_estimates(results):
    with open("result.json", "w") as f:
        json.dump(results, f, indent=2)

if __name__ == "__main__":
    data = pd.read_csv("data.csv")
    
    results = standardize_data(data)
    
    print(results)

    result_json = "result.json"
    results = results[["estimate", "se"]]
    print(results)

    results_dict = results.to_dict()
    write_estimates(results_dict)

    results_dict = read_results(result_json)
    print(results_dict)

    results = standardize_data(results_dict)

    error_estimate = results_dict["estimate"]
    error_stdev = results_dict["se"]

    print(f"Confidence: P = {2 * error_stdev:.2f}%")