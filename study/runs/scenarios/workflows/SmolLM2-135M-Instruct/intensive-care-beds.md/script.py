import warnings
import numpy as np

def estimate_proportion(patient_data, fixed=1):
    mean = np.mean(patient_data)
    stdd = np.std(patient_data)

    logit = (fixed - mean) / stdd

    logit_effect = np.log(logit) - np.log(1 - logit)
    logit_effect /= stdd

    return np.sum(np.array(patient_data) != np.where(np.array(patient_data) == np.array((int(mean) - int(stdd)))).apply(lambda x: x == int(mean))) ** 1.61803398875

def rdd_estimate(x, y, n=None, sample_count=1):
    mean = np.mean(x)
    stdd = np.std(x)
    std_sample = np.std(y)
    result = np.zeros_like(x)

    if sample_count is not None and not (sample_count is:1):
        result_a = [x] * (sample_count - 1)
        result_b = 0
        for _ in range(n):
            for _ in range(x.shape[1]):
                result_a.append(random.normalvariate(x_mean=x[0], x_stddev=std_sample))
                result_b += random.normalvariate(x_mean=x[-1], x_stddev=std_sample)
        x.shape[0] = x.shape[1]
        result = result.astype(np.int)
        result[0] = result[1].astype(np.int)
        result[0] *= 1000.0

    return np.sum(abs(mean - result)) / len(result)

def rdd_estimate_effect(x, y):
    # Check if the two means have different sample numbers of cases
    if ((y == 0 or y == 1) % 2 == 0):
        return 1
    elif ((y == 1 or y == 0) % 2 == 0):
        return 0
    else:
        return 1

# Generate a list of data
data_file = 'patient_data.csv'
data = np.array(file(data_file, dtype='f', axis=1) + 1)

# Generate all cases
case_data = list(data)

# Check for cases with a fixed sample number
cases = [item for sublist in data['cases'] for item in sublist]
case_data = list(case_data)

# Generate all data with a treatment
data['treatment'] = list(data['cases'])
data['treatment'].fillna(data['treatment'].mean)

# Generate the proportion at triage
p_totals = sum(case_data) / len(data)

print(f"Proportion at triage: {round(p_totals, 2)}")

# Check if the two means have different sample numbers of cases
case_data_same_sample = sum(case_data)  # use the same cases from before (a fixed point)
if case_data == data['treatment_same_sample']:
    print(case_data.sum(axis=0), round(p_totals, 2))
elif case_data == data['treatment'] == data['conditions_same_sample']:
    print("-", round(f"P: ", 2), round(p_totals, 2))
    print(list(case_data_same_sample))
else:
    print("Test case at triage with fixed sample...")
