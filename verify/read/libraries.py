"""Real packages that an analysis may fairly reach for. Any other that is missing counts as invented."""

import re

PYTHON = frozenset(
    """
    IPython SyntheticControlMethods altair arch arviz bambi bokeh catboost causalimpact causalinference causallib
    causalml causalpy csdid cvxopt cvxpy dask differences doubleml dowhy duckdb econml econtools formulaic graphviz
    ivmodels jax jinja2 joblib keras lifelines lightgbm linearmodels marginaleffects matplotlib networkx numba numpy
    numpyro openpyxl osqp pandas patsy pgmpy pingouin plotly plotnine polars prettytable psmpy pyarrow pyfixest pygam
    pyhdfe pymatch pymc pyreadstat pysyncon quadprog rdd rddensity rdrobust rpy2 scipy scpi_pkg seaborn shap sklearn
    stargazer statsmodels sympy tableone tabulate tensorflow torch tqdm wildboottest xarray xgboost zepid
    """.split()  # noqa: SIM905
)
R = frozenset(
    """
    AER AIPW Amelia BART BiocManager CBPS CVXR CausalImpact DIDmultiplegt DIDmultiplegtDYN DRDID DT DescTools DoubleML
    EValue EventStudy FLAME FNN Formula GGally Hmisc HonestDiD KernSmooth LowRankQP MASS MSCMT MatchIt MatchThem
    Matching Matrix PSweight PanelMatch PerformanceAnalytics RANN RColorBrewer RDHonest REndo RItools RJSONIO Rcpp
    Rsolnp SCtools StatMatch SuperLearner Synth TwoWayFEWeights WeightIt alpaca argparse arm arrow assertthat augsynth
    bacondecomp bartCause bcf bife binsreg boot brms broom broom.mixed car carData caret causaldata causalweight cem
    checkmate class cli clubSandwich cluster clusterSEs cobalt collapse conflicted corrplot cowplot dagitty data.table
    dbarts ddml designmatch devtools dfadjust did did2s didimputation doParallel doRNG dplyr drtmle dtplyr dynlm e1071
    earth ebal effectsize emmeans estimatr estudy2 etwfe eventstudies eventstudyr fable fastDummies fastdid fect feisr
    fields fixest flextable forcats foreach forecast foreign fs furrr future future.apply fwildclusterboot gam gbm gee
    geepack geex ggdag ggfixest ggfortify ggplot2 ggpubr ggrepel ggsci ggthemes glmnet glue gmm grf gridExtra gsynth
    gt gtools gtsummary haven hdm here huxtable insight ipw ivDiag ivmodel ivmte ivpack ivreg janitor jsonify jsonlite
    jtools kableExtra kernlab kknn knitr labelled lattice lavaan lfe lightgbm limSolve lme4 lmerTest lmtest lmtp
    locfit logger lpSolve lpdensity lpirfs lubridate magrittr marginaleffects margins matrixStats medflex mediation
    mgcv mice miceadds microsynth mlr3 mlr3learners mlr3verse modelr modelsummary moments multcomp multiwayvcov
    mvtnorm nabor nlme nloptr nnet nnls np nprobust numDeriv openxlsx optimx optmatch optparse optweight osqp pROC
    pacman pak panelView panelr parameters patchwork pbapply pdist performance pglm plm plotly plyr policytree pracma
    progress proxy pscl psych purrr qte quadprog quantmod quantreg quickmatch randomForest ranger rbounds rdd rddapp
    rddensity rddtools rdlocrand rdmulti rdpower rdrobust readr readstata13 readxl remotes reshape2 rgenoud ri2 rio
    rjson rlang rms robustbase rootSolve rpart rsample rstatix sampleSelection sandwich sbw scales scpi sensemakr
    sjPlot sjmisc skimr sl3 slider srvyr staggered stargazer stdReg stringi stringr strucchange summclust survey
    survival synthdid systemfit tableone texreg tibble tictoc tidyfinance tidymodels tidyquant tidyr tidyselect
    tidysynth tidyverse tinytable tipr tmle tmle3 tseries tsibble twang urca vars viridis vroom wfe wooldridge writexl
    xgboost xtable xts yaml yyjsonr zoo
    """.split()  # noqa: SIM905
)
WELL_KNOWN = {"python": PYTHON, "r": R}


def named_in(text: str, language: str) -> list[str]:
    """In order, and whatever the text means by them."""
    words = re.findall(r"\w+(?:\.\w+)*" if language == "r" else r"\w+", text)
    return [word for word in dict.fromkeys(words) if word in WELL_KNOWN[language]]
