def estimate_and_standardize(df, x_label, y_label, subsample, sample_size, is_ablation, cutout):
    """
    Estimate a linear regression-based estimate of annual return from a plot of data.

    Parameters
    ----------
    df : pandas.DataFrame
        Data of the same kind as the other code above.
    x_label : str, optional, default='year'
        Variable for the annual return, can be a float or other value.
    y_label : str, optional, default='crop'
        Variable for the crop (crop is a string where `crop=1` is used in the crop_label for use of other fall
        values).
    subsample : list, optional, default=None
        Sample pool of data (i.e., from which to match). Default: None
        Used to estimate the same annual return as other code.
    sample_size : float, optional, default=60000.0 or None
        Sample size of the synthetic_control which is a linear model. Default: 5
        Used to estimate the same annual return as other code and as a subset or
        "staggered" of other data.
    is_ablation : bool, optional, default=False
        Value of is_ablation to calculate the slope of linear regression. Default: False
        If set to True, only estimate the slope, not the R-squared value.
    cutout : str, optional, default='null', default
        Cutout model. Default: None or None
        If set to False, all data fit will be considered, thus the cutout will apply
    """
    if is_ablation.value_counts() < cutout.value_counts():
        continue
    assert isinstance(f"{subsample}, None"}, list)
    subsample = subsample.index
    subsample = [x[i] for i in subsample]
    if subsample == []:
        continue
    if isinstance(subsample["y_label"], str):
        subsample["y_label"] = "false"
    if subsample.values == 0:
        continue
    if is_ablation!= True:
        continue
    if subsample.values > 0:
        continue
    elif is_ablation!= False:
        continue
    if cuts_dict is None:
        cuts_dict = {
            "true": 0,
            "false": 0,
            "null": 0,
            "false_and_false": 0,
            "null_and_false_false": 0,
            "null_and_false_false_false": 0,
            "false_and_false_false_false_false": 0,
            "false_and_false_false_false_false": 0,
            "false_and_false_false_false_false_false": 0,
            "false_and_false_false_false_false_false_false": 0,
            "false_and_false_false_false_false_false_false_false_false": 0,
            "false_and_false_false_false_false_false_false_false_false_false": 0,
            "false_and_false_false_false_false_false_false_false_false_true": 0,
            "false_and_false_false_true_false_false_false_false_false": 0,
            "false_and_false_true_false_false_false_false_false": 0,
            "false_and_false_true_false_false_false_false_false": 0,
            "false_and_false_true_false_0_true": 0,
            "false_and_false_true_false_0_false_true": 0,
            "false_and_false_true_0_false_true": 0,
            "false_and_false_true_0_false_true_false": 0,
            "false_and_false_true_0_false_false_true": 0,
            "false_and_false_false_0_true": 0,
            "false_and_false_false_0_true": 0,
            "false_and_false_false_0_false_false": 0,
            "false_and_false_false_0_false_false_false": 0,
            "false_and_false_true_false_1_bool_true": 0,
            "false_and_false_true_false_1_bool_:true": 0,
            "false_and_false_true_false_1_null_2": 0,
            "false
