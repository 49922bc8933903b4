import numpy as np
from scipy.stats import gaussian_wald

# Read data.csv (ignore columns with no values)
data = np.genfromtxt(data.csv, delimiter=",", usecols=range(2, 17), dtype=float)

# Transform machine and blank voters into zeros, 0 represents blank, 1 represents no candidate
data_no_voters = np.hstack((np.zeros((1362, 17)), np.zeros((1362, 6))))

def match_treated(row):
    tech = int(row.split(",")[0])
    quick = int(row.split(",")[1])
    male = int(row.split(",")[2])
    electronic = int(row.split(",")[3])
    educ = int(row.split(",")[4])
    very_good = int(row.split(",")[5])
    white_collar = int(row.split(",")[6])
    not_full_time = int(row.split(",")[7])
    favours_machines = int(row.split(",")[8])
    pol_info = int(row.split(",")[9])
    gender = row.split(",")[10]
    career = int(row.split(",")[11])
    age_group = int(row.split(",")[12])
    is_no_candidate = int(row.split(",")[13])
    return tech, quick, male, electronic, educ, very_good, white_collar, not_full_time, favours_machines, pol_info, gender, career, age_group, is_no_candidate

def compute_estimate(row, neighbours=10):
    # Estimate by means of pairwise maximum entropy matching on the neighbours
    tech, quick, male, electronic, educ, very_good, white_collar, not_full_time, favours_machines, pol_info, gender, age_group, is_no_candidate = row
    tech, quick, male, electronic, educ, very_good, white_collar, not_full_time, favours_machines, pol_info, gender, age_group, is_no_candidate = np.round(neighbours * gaussian_wald(math.sqrt(tech + quick + male + electronic + educ + very_good + white_collar + not_full_time + favours_machines + pol_info + gender + age_group + is_no_candidate), 3))

    min_gap = np.inf
    min_estimate = 1.0

    if (neighbour for neighbour in range(neighbours)) not in data_no_voters:
        row = np.where(np.all(data_no_voters[:, 5] == np.where(data_no_voters[:, 5] == neighbour)[0]))
        estimate = neighbors
        se = neighbors * gaussian_wald(math.sqrt(tech), math.sqrt(quick + (0.05 * min_gap * np.where(data_no_voters[:, 0] == row.ravel()[np.where(data_no_voters[:, 0] == row.ravel()) == 3, 8, 1)] + neighbour)), 3)

    else:
        for neighbour in np.where(data_no_voters[:, 0] == row.ravel()[np.where(data_no_voters[:, 0] == row.ravel())!= 3])[0]):
            row = np.where(np.all(data_no_voters[:, 5] == np.where(data_no_voters[:, 5] == neighbour)[0]))
            estimate = neighbours * gaussian_wald(math.sqrt(tech - (0.15 * min_gap * np.where(data_no_voters[:, 0]!= row.ravel())[0] == neighbour[0] + neighbour[1], 0.01, 1.00)) + quick + male + electronic + educ + very_good + white_collar + not_full_time + favours_machines + pol_info + gender + age_group + is_no_candidate, 3)
            se = neighbours * gaussian_wald(math.sqrt(tech), math.sqrt(quick + (0.05 * min_gap * np.where(data_no_voters[:, 0] == row.ravel()[np.where(data_no_voters[:, 0] == row.ravel())!= 3] + neighbour - neighbour
