import pandas
import numpy as np
pandas.set_option('display.max_columns', 52)
pandas.set_option('display.width', 1000)  # more padding

def estimate_ccspm_spending(data):
    """
    Estimate ccpm_spending by fitting the given data to a linear model with 
    standard deviation 1, and output the estimated value and its standard error.
    """
    df = pandas.DataFrame(data, columns=['credit_limit', 'spending', 'bureau_01', 'bureau_02', 'bureau_03','bureau_04','bureau_05','bureau_06','bureau_07','bureau_08','bureau_09','bureau_10','bureau_11','bureau_12','bureau_13','bureau_14','bureau_15','bureau_16','bureau_17','bureau_18','bureau_19','bureau_20','bureau_21','bureau_22','bureau_23','bureau_24'])

    df['bb_credt'] = df['credit_limit'] + df['spending']  # make it continuous
    df['ccspm_outcome'] = df['bureau_01:bureau_01']

    ss = df.apply(lambda x: x['bb_credt'] + 1.96 * np.std(x['ccspm_outcome']), axis=1)
    ss = ss.dropna()
    ss = ss.reset_index(drop=True)

    def fit_reg(x, y, method_or_function):
        model = __import__(method_or_function.__name__)
        model
