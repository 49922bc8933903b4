import pandas as pd
import statsmodels.formula.api as smf

data = pd.read_csv("data.csv")
data["score_c"] = data["exam_score"] - 70

# Triangular kernel with a bandwidth of 10 points
window = data[data["score_c"].abs() < 10]
weights = 1 - window["score_c"].abs() / 10

# The coefficient on scholarship is the jump at the threshold
model = smf.wls("credits ~ scholarship + score_c + scholarship:score_c",
                data=window, weights=weights).fit(cov_type="HC1")
print(model.summary())
