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
    AER AIPW Amelia BART BiocManager CBPS CVXR CausalImpact DIDmultiplegt DIDmultiplegtDYN DRDID DT DeclareDesign
    DescTools DiagrammeR DoubleML EValue EventStudy FLAME FNN Formula GGally Hmisc HonestDiD IRdisplay KernSmooth
    LowRankQP MASS MCMCpack MSCMT MatchIt MatchThem Matching Matrix OneSampleMR PSweight PanelMatch
    PerformanceAnalytics RANN RColorBrewer RDHonest REndo RItools RJSONIO Rcpp RcppArmadillo RcppEigen Rfast Rsolnp
    SCtools StatMatch SuperLearner Synth TwoWayFEWeights WeightIt alpaca argparse arm arrow assertthat augsynth
    bacondecomp bartCause bcf bife binsreg bnlearn boot brms broom broom.mixed car carData caret causaldata
    causalweight cem checkmate class cli clubSandwich cluster clusterSEs cobalt collapse conflicted corrplot cowplot
    dagitty data.table datawizard dbarts ddml descr designmatch devtools dfadjust did did2s didimputation doFuture
    doMC doParallel doRNG doSNOW dplyr drtmle dtplyr dynlm e1071 earth easystats ebal effectsize emmeans estimatr
    estudy2 etwfe eventstudies eventstudyr fable fabricatr fastDummies fastdid fect feisr fields fixest flextable
    forcats foreach forecast foreign fs furrr future future.apply fwildclusterboot gam gbm gee geepack geex ggdag
    ggfixest ggforce ggfortify ggplot2 ggpubr ggrepel ggridges ggsci ggtext ggthemes glmnet glue gmm grf gridExtra
    gridtext gsynth gt gtools gtsummary haven hdm here huxtable igraph insight ipw ivDiag ivmodel ivmte ivpack ivreg
    ivtools janitor jsonify jsonlite jtools kableExtra kernlab kknn knitr labelled latex2exp lattice lavaan lfe
    librarian lightgbm limSolve lmPerm lme4 lmerTest lmtest lmtp locfit logger lpSolve lpdensity lpirfs lsmeans
    lubridate magick magrittr marginaleffects margins matrixStats medflex mediation mgcv mice miceadds microsynth mlr
    mlr3 mlr3learners mlr3pipelines mlr3tuning mlr3verse modelbased modelr modelsummary momentfit moments multcomp
    multiwayvcov mvtnorm nabor nlme nloptr nnet nnls np nprobust numDeriv officer openxlsx optimx optmatch optparse
    optweight osqp pROC pacman pak pander pandoc panelView panelr panelvar parallelly parameters parsnip patchwork
    pbapply pbmcapply pcalg pdist performance pglm plm plotly plyr policytree pracma progress proxy pscl psych purrr
    qte quadprog quantmod quantreg quickmatch ragg randomForest randomizr ranger rbounds rdd rddapp rddensity rddtools
    rdlocrand rdmulti rdpower rdrobust readr readstata13 readxl remotes renv reshape2 rgenoud ri2 rio rjson rlang
    rlist rmarkdown rms robustbase rootSolve rpart rprojroot rsample rstan rstanarm rstatix rstudioapi sampleSelection
    sandwich sbw scales scpi sem sensemakr sjPlot sjmisc skimr sl3 slider srvyr staggered stargazer stdReg stringi
    stringr strucchange summclust survey survival svglite synthdid systemfit tableone texreg this.path tibble tictoc
    tidyfinance tidymodels tidyquant tidyr tidyselect tidysynth tidytable tidyverse tinytable tipr tmle tmle3 tseries
    tsibble twang urca vars viridis vroom webshot webshot2 wfe wildrwolf wooldridge writexl xgboost xtable xts yaml
    yyjsonr zoo
    """.split()  # noqa: SIM905
)
WELL_KNOWN = {"python": PYTHON, "r": R}


def named_in(text: str, language: str) -> list[str]:
    """In order, and whatever the text means by them."""
    words = re.findall(r"\w+(?:\.\w+)*" if language == "r" else r"\w+", text)
    return [word for word in dict.fromkeys(words) if word in WELL_KNOWN[language]]
