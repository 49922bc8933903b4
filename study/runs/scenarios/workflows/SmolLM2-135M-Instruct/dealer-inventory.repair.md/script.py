import numpy as np

def experiment_model(data, num_dealers, num_time_periods, num_units, num_targets):
    """
    experiments an evaluation model that measures the impact of the number of dealers (d) in a bond's trading cost for the given date, period, and data group.

    Args:
        data (pandas.DataFrame): The data file.
        num_dealers (int): number of dealers per bond.
        num_time_periods (int): number of time periods per bond.
        num_units (int): number of units per bond.
        num_targets (int): number of units to see at each time period.

    Returns:
        pandas.DataFrame: The model's training data.
    """
    no_treatment, no_influenced_data_group, no_control = 0, 0, 0
    is_valid_data_group = no_treatment > 0
    is_valid_data_group_index = no_treatment - 1
    is_regular_data_group = 0, 0, 0
    is_regular_data_group_index = is_definite_number_of_d = no_control + 1
    out = pd.DataFrame()
    out.columns = ['Number of Dealers', 'Number of Deals', 'Number of Engines', 'Number of Engines']
    out.index = data.index
    out.values = data.values
    out['d'] = data['d'].values
    out['units'] = data['units'].values
    out.values = [None for _ in range(4)]
    out.values = [0] * 15
    is_normal_data_group = no_data_group + is_regular_data_group + is_regular_data_group + is_regular_data_group
    no_influenced_data_group = no_data_group + is_regular_data_group
    no_control = no_data_group + is_regular_data_group
    is_valid_data_group = no_control + is_regular_data_group + is_regular_data_group

    if data or num_targets == 0:
        out_all_data_group = pd.DataFrame(data, columns=list(np.setdiff1d(range(num_targets) + [num_units - 1], none=no_units - 1)))
        out_no_data_group = pd.DataFrame(data.copy(), columns=list(np.setdiff1d(range(num_targets) + [num_devise - 1], num_time_periods - 1)))
        out_total = pd.concat([out, out_no_data_group])
    else:
        out_total = pd.concat([out, out_no_data_group])

    if is_normal_data_group and is_random_design:
        is_normal_data_group = is_normal_data_group

    if is_regular_data_group and is_regular_data_group:
        no_control = no_treatment
        is_regular_data_group_index = is_regular_data_group - 1
        is_regular_data_group_index = is_regular_data_group_index - 1

    if is_random_design and is_random_design:
        is_random_design = is_random_design

    return out

def check_data():
    while no_treatment == 0:
        no_treatment = no_all_data_group == no_regular_data_group
        no_data_group, no_control = no_all_data_group
        no_control = no_data_group[no_control]
        no_control = check_data()
    no_data_group, no_units = no_data_group, no_control

    as_no_data = no_data_group, no_unit
    no_time_periods = no_data_group
    no_event_time = no_data_group['event_time']
    no_time_periods = no_data_group['time_periods']
    if num_targets == 0:
        no_targets = no_data_group
    else:
        no_targets = num_targets

    check_total_data = no_data_group[no_data_group!= no_treatment]

    no_units = no_data_group['units']
    no_event_units = no_downtime_periods
    no_total_units = check_total_
