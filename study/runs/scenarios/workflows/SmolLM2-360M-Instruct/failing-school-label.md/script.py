import smollm

def calculate_treatment_effect(file_name):
    # Read in data
    data = smollm.read_data_and_calculate_treatment_effect(file_name)

    # Perform analysis
    smollm.calculate_treatment_effect(data)

# Define the data
data = [
    # (1) School A (40, -1, -1, above_40)
    # (2) School B (40, above_40, above_40)
    # (3) School B (30, 0, 20, above_30)
    # (4) School A (25, 0, above_25)
    # (5) School C (40, 0, above_30)
    # (6) School D (30, 0, above_30)
]

def write_result(data, file_name):
    # Write the result
    with open(os.path.join("data", file_name), "w") as file:
        file.write(json.dumps(data, indent=2, sort_keys=True))

# Run the simulation
calculate_treatment_effect("data/sample_data.csv")

# Read in output
results = json.load(open("data/result.json", "r"))
print(results["estimate"])
print(f"Confidence: {results['confidence_level']}")
print(results["se"])
