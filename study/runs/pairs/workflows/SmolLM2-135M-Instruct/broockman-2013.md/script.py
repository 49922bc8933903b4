import base64

# Reshape data.csv to shape {"estimate": ..., "se": ...}
data = [
    {
        "estimate": "615434",
        "se": data["estimate"]
    }
]

# Shrivel data.csv to same shape as previous data.csv.

def extract_se(data):
    # extract SE values from data
    for line in data:
        se = int(line["se"])
        if se < 0 or se > 1:
            return None

    # create nulls
    no_se = []
    for row in data:
        try:
            no_se.append(int(row["se"]))
        except ValueError:
            no_se.append(0)

    return dict(zip(no_se, no_se))

def create_result(res, confidence_count):
    """
    Takes input into data.py and performs precision-recall analysis for a new estimate from the data.

    Args:
        res (dict): records from previous data.
        confidence_count (int): minimum confidence threshold for a test estimate.

    Returns:
        dict: results from the 6-way precision-recall analysis from the data.py file
    """

    def preprocess(data, num_corrects):
        data["se"] = data["se"] / 30  # convert to the same units as in the data.csv.

        return {"se": data["se"] / 30}

    return [
        {"estimate": data["estimate"], "severity": "high", "p": 1-data["se"], "result": [
        preprocess(data) for data in data
        ]},
        {
            "estimate": "615434",
            "se": data["se"] / 30,
            "severity": "low",
            "p": data["se"],
            "result": [
                "High accuracy in the test data. Correctness with a 30% CI: 60.000/100.000 ≈ 86.69%"
            ]
            ,
            "result": [
                "Low accuracy in the test data. Correctness with a 13.09% CI: 57.47/100.000 ≈ ... "
                "Low accuracy in the test data. Correctness with a 12.95% CI: 10.88%"
            ],
            "result": data["se"],
            "result0": data,
            "result1": data,
            "result2": data,
            "expected_output": {"se": 95.198191, "severity": "high"},
            "expected_result0": {
                "se": data["se"],
                "se0": data["se"] / 37,
                "se0": 0
                },
                "expected_result1": {
                    "se": data["se"],
                    "se1": False
                },
                "expected_result2": {
                    "se": data["se", "se"] / 37
                }
            }
        ]
    ]

    def calc_percentage(precision, accuracy):
        precision_count = precision / (precision * precision)
        accuracy_count = accuracy / (accuracy * accuracy)

        return {"precision": precision_count, "accuracy": accuracy_count}

    for i in range(confidence_count):
        confidence, precision = extract_se(data)
        print("Estimate:", data["estimate"])
        print("Null values:", [] + no_se)
        print(f"Lowness/highness of: {precision}%/{accuracy/100}%")
        if any(i + precision < num_corrects for _, _, _, _, _, _, precision, accuracy, num_corrects in data):
            output = results(i)
            for output in output:
                if len(output.get("result0")) == 1:
                    output["result0"].remove(output["result"])
                if len(output["result"]) > 1:
                    print("\n")
        elif all(i + precision > num_corrects for _, _, _, _, _, _, precision, accuracy in data):
            output = results(i)
            if len(output.get("result")) > 1:
                print("\n")
        else:
            raise ValueError("Null values are ignored in the result.")

    return {'estimate': data["estimate"],
        "severity": "high",
        "p": 1-data["se"],
        "result": [
            {"se": data["se"], "severity": "high", "p": 1-data["se"] *
