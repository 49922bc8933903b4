import statsmodels.api as sm
import re

def model_std_error(df, std_error, method='exact', lower=0.0, upper=1.0):
    df = df.apply(rf.rf_transform)

    def inner_function(data):
        return data.loc[data == lower, "std"]
        # Define the data
        with sm.lrm.DataFormat(method='constant') as f:
            df = f.get("std")

        # Define and test the function
        n_iter = int(len(df) * std_error)
        paremeters = [(n_iter ** k).asnumpy() for k in range(n_iter)]
        assert(paremeters == n_iter)

        return paremeters

    rng = sm.generate_random_numbers(size=100)
    function = inner_function(df)
        # Define and test the function
        result = rng.binomial(n_iter, lower=0.05, upper=0.02, p=sp.gamma(0.05, 0.0001))
        assert(result == value)[0]
        # Return the result
        return f"%f with std " % value.mean()
    print(f"Expected: {rng.name} out of {rng.gen_count(1000001:1000001)}. ".format(rng.name))

# Example usage:

df = pd.DataFrame(np.repeat(-2.5, 100), columns=['value'])
std_error = [0.002995, 0.0051444, 0.01, 0.0122475, 0.08, 0.49613, 0.571284, 0.0343965, 0.0679531]
method='exact'

model_std_error(df, std_error, method='exact')
