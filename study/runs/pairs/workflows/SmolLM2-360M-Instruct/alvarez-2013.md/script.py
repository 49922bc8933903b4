import json

with open("data.csv", "r") as f:
    reader = csv.DictReader(f)
    rows = list(reader)

data = {}
for index, row in enumerate(rows):
    data["machine_vote_" + str(index + 1)] = row["tech"]

for index, row in enumerate(rows):
    data["tech_vote_" + str(index + 1)] = row["tech"]
from math import factorial

for num, val in enumerate(data['tech_vote_']):
    data["tech_vote_" + str(num + 1)] = num / factorial(data['tech_vote_'][num + 1])
with open("result.json", "w") as result_file:
    json.dump({"estimate": data, "se": data}, result_file)

print("Probability of correct answer")
print(f"for {"0.30/0.70/0.30": "P", "0.25/0.50/0.25": "P", "0.20/0.80/0.20": "P"})
expected = {
    "0.30/0.70/0.30": {"estimate": -1,
                       "se": -0.25},
    "0.50/0.30/0.20": {"estimate": -0.25,
                       "se": -0.45},
    "0.70/0.30/0.20": {"estimate": 0.25,
                       "se": -0.45},
    "0.80/0.30/0.20": {"estimate": -1,
                       "se": 0.25},
    "0.90/0.30/0.20": {"estimate": 0.25,
                       "se": 0.25},
    "non": {"estimate": 0, "se": 0},
    "10%": {"estimate": 1, "se": 0.87},
    "15%": {"estimate": 1, "se": 0.9},
    "20%": {"estimate": 1, "se": 0.95},
    "25%": {"estimate": 1, "se": 1},
    "30%": {"estimate": -1, "se": 0.95},
}
expected = dict(map(lambda x: (x + 0.05 - x) * 0.6, expected))
expected['1'].update(expected[u'1'].to_string(missing_encoding=False))
expected['1'].update(expected[u'non'].to_string(missing_encoding=False))
final = expected
with open("result.json", "r") as f:
    write = json.JSONEncoder.default(f, final)

print("Confidence:")
confidence = 0
for n, v in enumerate(write['estimate'], 1):
    if v:
        confidence = min(confidence, 1 - write['se' * n])
print(f"Probability of correct answer from our methods: {confidence:.4f}")
