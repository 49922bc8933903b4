import smollm
import csv

def calculate_treatment_effect(csv_file):
    # Read data in csv file into a pandas DataFrame
    df = smollm.data_from_csv(csv_file)

    # Perform analysis
    df["treatment_effect"] = df.apply(
        lambda row: smollm.treatment_effect(df["perform"], df["special_measures"]),
        axis=1
    )

    # Assign to results object
    results = df.set_index("school")["treatment_effect"].to_dict()

    return results

def write_result(df, csv_file):
    # Write the result from df and write to csv file
    df.to_csv(csv_file, index=False)

results = calculate_treatment_effect("schools/data/sample_data.csv")
print(results)
print("Results written to", os.path.join("data", "result.json"))

results.to_json(os.path.join("data", "result.json"))
