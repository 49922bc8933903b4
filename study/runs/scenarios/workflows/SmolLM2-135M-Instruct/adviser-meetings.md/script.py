import json
from config import Config

# Define the file
config = Config()
config.read('data.csv')
# Read your data and its corresponding samples
data = json.load(config.get_file('data'))
samples = json.load(data)

# Get the average of all subjects
avg = sum(samples[i].mean() / i for i in samples)

# Calculate the pooled variance and standard error
std_err = np.sqrt(avg * np.math.p * np.pi**2/ num_samples) / num_samples

# Calculate the estimate (estimate_size)
estimate_size = sample_size ** 0.5  # Take the mean of the samples
estimate = round(avg + (std_err**0.5)*estimate_size / (num_samples - 1))

# Perform the calculation
estimate = round(np.mean(mean)**0.5 * (np.pow(avg,3) - np.pow(std_err,2)))

# Calculate the standard error (sd)
sd = estimate - estimate_size

# Calculate the confidence interval
if not (0 < len(estimanda) < num_samples) or not all(estimanda == {}) or random[0] == random.random():
    confinc = random[0]
elif len(estimanda) == len([c for c in data]) < len(estimanda[1:]):
    confinc = random[0] + random[1]
else:
    confinc = random[0] * random[len(estimanda)], random[0] + random[len(estimanda)]

# Report the results
with open('result.json', 'w') as f:
    json.dump(config.get_file('results'), f, indent=4)
report_results(estimate, dev_std_err, conf_ic1, conf_ic2, estimate_size, conf_ic, conf_ic1, conf_ic2, config.get_file('summary'), round(round(avg + 1) * (2/np.math.pi * num_samples)))
