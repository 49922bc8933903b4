"""Real packages that an analysis may fairly reach for. Any other that is missing counts as invented."""

import re

PYTHON = frozenset(
    """
    IPython altair arch arviz bambi bokeh catboost causalinference causallib causalml causalpy csdid dask differences
    doubleml dowhy duckdb econml econtools graphviz jax keras lifelines lightgbm linearmodels matplotlib networkx numba
    numpy numpyro openpyxl pandas patsy pingouin plotly plotnine polars prettytable psmpy pyarrow pyfixest pygam pymc
    pyreadstat pysyncon rdd rddensity rdrobust rpy2 scipy seaborn shap sklearn stargazer statsmodels sympy tableone
    tabulate tensorflow torch tqdm wildboottest xarray xgboost zepid
    """.split()  # noqa: SIM905
)
R = frozenset(
    """
    AER AIPW Amelia BART BiocManager CBPS CausalImpact DIDmultiplegt DIDmultiplegtDYN DRDID DT DescTools DoubleML
    EventStudy Formula GGally Hmisc HonestDiD KernSmooth LowRankQP MASS MatchIt Matching Matrix PSweight PanelMatch
    PerformanceAnalytics RColorBrewer RDHonest RJSONIO Rcpp SCtools SuperLearner Synth WeightIt alpaca arm arrow
    assertthat augsynth bacondecomp bcf boot brms broom broom.mixed car carData caret causaldata causalweight cem
    checkmate class cli clubSandwich cluster clusterSEs cobalt collapse conflicted corrplot cowplot dagitty data.table
    dbarts ddml designmatch devtools dfadjust did did2s didimputation doParallel doRNG dplyr drtmle dynlm e1071 earth
    ebal effectsize emmeans estimatr estudy2 etwfe eventstudies eventstudyr fastDummies fect fixest flextable forcats
    foreach forecast foreign fs furrr future future.apply fwildclusterboot gam gbm gee geepack ggdag ggfixest ggplot2
    ggpubr ggrepel ggthemes glmnet glue gmm grf gridExtra gsynth gt gtsummary haven hdm here huxtable insight ipw
    ivDiag ivmodel ivpack ivreg janitor jsonlite jtools kableExtra kernlab knitr lattice lavaan lfe lightgbm lme4
    lmerTest lmtest locfit lpdensity lpSolve lubridate magrittr marginaleffects margins matrixStats mediation mgcv
    mice miceadds microsynth mlr3 mlr3learners mlr3verse modelr modelsummary moments multcomp multiwayvcov mvtnorm
    nlme nloptr nnet nnls np nprobust numDeriv openxlsx optimx optmatch osqp pROC pacman pak panelView parameters
    patchwork performance plm plotly plyr pracma pscl psych purrr quadprog quantmod quantreg quickmatch randomForest
    ranger rbounds rdd rddensity rddtools rdlocrand rdmulti rdpower rdrobust readr readstata13 readxl remotes reshape2
    rgenoud ri2 rio rjson rlang rms robustbase rpart rsample rstatix sampleSelection sandwich scales scpi sensemakr
    sjPlot skimr srvyr staggered stargazer stringi stringr summclust survey survival synthdid systemfit tableone
    texreg tibble tictoc tidymodels tidyquant tidyr tidyselect tidysynth tidyverse tinytable tmle tseries twang urca
    viridis vroom wooldridge xgboost xtable xts yaml zoo
    """.split()  # noqa: SIM905
)
WELL_KNOWN = {"python": PYTHON, "r": R}


def named_in(text: str, language: str) -> list[str]:
    """In order, and whatever the text means by them."""
    words = re.findall(r"\w+(?:\.\w+)*" if language == "r" else r"\w+", text)
    return [word for word in dict.fromkeys(words) if word in WELL_KNOWN[language]]
