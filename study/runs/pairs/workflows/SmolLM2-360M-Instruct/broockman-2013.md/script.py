import requests
import json
import csv

BASE_URL = "https://raw.githubusercontent.com/csfc/huggingface/edddcc00214246ceef611096d45cbd9657eeeffcda/data.csv"

# Read the file
with open("data.csv", newline="") as file:
    csvreader = csv.DictReader(file)

    sample = {
        "leg_democrat": 0.26,
        "blackpercent": 0.0024,
        "responded": 1,
        "totalpop": 0.4511,
        "leg_black": 1,
        "south": 0.724,
        "outside": 0.206,
        "medianhhincom": 2.776,
        "leg_senator": 0,
        "urbanpercent": 1,
    }
    results = requests.get(BASE_URL).json()
    for row in results:
        try:
            sample[row["column"]] = row["val"]
        except KeyError:
            sample[row["column"]] = sample[row["column"]]

    results_df = pd.DataFrame(sample, columns=["column", "val"])
    results_df["estimate"] = "{0:.3f}".format(results_df["leg_black"] or 0)
    results_dict = json.dumps({"estimate": results_df["estimate"], "se": results_df["se"]})

# Save the result in result.json
with open("result.json", "w") as file:
    json.dump(results_dict, file)

# Compare the results
p = 0.35
for row in results_df:
    # check null values
    assert results_df[row["column"]].notna(), "Invalid results: {0}".format(row["column"])

    # check missing values
    for column, val in zip(["leg_black", "leg_senator", "city", "state"]):
        assert column in results_df[row["column"]], "Invalid results: {0} ({1})".format(column, row["column"])

    assert (results_df[row["column"]] != 0).mean() >= p, "Invalid results: {0}".format(row["column"])

    # if necessary, add confidence and/or null checks
    p = p * 1.1  # reduce the confidence

# Compare with expert's reference analysis
p = 2.5  # 3.05
for row in results_df:
    # check null values
    assert results_df[row["column"]].notna(), "Invalid results: {0}".format(row["column"])

    # check missing values
    for column, val in enumerate(results_df[row["column"]]):
        assert column in results_df[row["column"]], "Invalid results: {0}".format(column)

    assert (results_df[row["column"]] != 0).mean() >= p, "Invalid results: {0}".format(row["column"])

return "Confidence: P", p
