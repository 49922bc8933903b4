# Define these functions
def get_case_value(condition, mean):
    case_case_var = 0
    for case in list(data['cases']):
        case_case_var += (mean - case['mean'])/len(case['cases'])
    mean_proportion = case_case_var * 100
def get_proportion(patient_data, treatment, threshold):
    case_data_same_sample = 0
    for patient in list(data['cases']):
        case_case_var = 0
        for case in patient:
            case_case_var += case['mean']/len(patient['cases'])
        mean_proportion = case_case_var * 100

    return mean_proportion
def rdd_estimate(patient_data, treatment, outcome, threshold):
    mean_proportion = get_proportion(patient_data, treatment, threshold)
    mean_end_point = math.ceil(mean_proportion * (1000.0 - outcome))
    return round(rdd_estimate(patient_data, treatment, outcome, mean_end_point), 2)

# Generate the list of cases
cases = []
