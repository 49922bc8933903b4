"""What R does before a script: load the namespaces that the script will, and seed the random generator.

Nothing is attached, so a script that forgets `library` fails as it should. Only well-known packages are ever loaded,
because a warm-up runs outside any one script's cell.
"""

from collections.abc import Iterator

from causalverify.sandbox.job import Prelude
from causalverify.verify.read import libraries, r

EACH_RUN = "set.seed(0)"

# Where two packages have a method for one class, the later wins. So they go in the script's order, and one that would
# replace an earlier one's method is left for the script to load in its own time.
_LOAD = """
earlier <- loadedNamespaces()
load <- function(name) {{
  for (needed in names(readRDS(system.file("Meta", "package.rds", package = name))$Depends)) load(needed)
  loadNamespace(name)
}}
withCallingHandlers(load("{name}"), packageStartupMessage = function(note) {{
  words <- strsplit(conditionMessage(note), "[[:space:]]+")[[1]]
  if ("overwritten" %in% words && any(words %in% earlier)) stop("it replaces a method")
}})
"""
# R reads each function from disk at its first call, so a small fit saves every run that work.
_FRAME = """
i <- 1:40
rows <- paste(cos(7 * i) + i / 9, sin(i) + i %% 3, i %% 3, i %% 8, i %% 5, i %% 2, sep = ",")
d <- read.csv(text = c("y,x,z,g,t,w", rows))
fit <- lm(y ~ x + factor(t), d)
shown <- function(value) capture.output(print(value))
"""
_BASE = "shown(summary(fit)); shown(d); glm(w ~ x, binomial, d); compiler::cmpfun(function(x) for (i in x) i + 1)"
_FIRST_USE = {
    "AER": "shown(summary(AER::ivreg(y ~ x | z, data = d), diagnostics = TRUE))",
    "ivreg": "shown(summary(ivreg::ivreg(y ~ x | z, data = d)))",
    "sandwich": 'sandwich::vcovHC(fit, "HC1"); sandwich::vcovCL(fit, d$g)',
    "lmtest": "shown(lmtest::coeftest(fit))",
    "fixest": "shown(summary(fixest::feols(y ~ x | g + t, d, cluster = ~g)))\n"
    'shown(fixest::feols(y ~ 1 | x ~ z, d, vcov = "hetero"))',
    "estimatr": "shown(summary(estimatr::lm_robust(y ~ x, d, clusters = g)))",
    "jsonlite": "jsonlite::toJSON(list(estimate = 0.5), auto_unbox = TRUE, digits = NA)",
    "readr": 'shown(readr::read_csv(I("y,s\\n1.5,a\\n"), show_col_types = FALSE))',
    "broom": "shown(broom::tidy(fit))",
    "dplyr": "shown(dplyr::summarise(dplyr::group_by(dplyr::mutate(dplyr::filter(d, x > 0), v = y), g), m = mean(v)))",
}
_TIDYVERSE = ("ggplot2", "tibble", "tidyr", "readr", "purrr", "dplyr", "stringr", "forcats", "lubridate")
# Loading these changes how R itself behaves.
_LEFT_COLD = frozenset({"conflicted"})


def prelude_for(script: str) -> Prelude:
    named = [name for name in r.packages_in(script) if name in libraries.R - _LEFT_COLD]
    names = dict.fromkeys(each for name in named for each in (name, *_TIDYVERSE * (name == "tidyverse")))
    return Prelude((_FRAME + _BASE, *(step for name in names for step in _steps(name))), EACH_RUN)


def _steps(name: str) -> Iterator[str]:
    """Two, so that a fit which proves unfit does not cost the loading. It must not load what was left out."""
    yield _LOAD.format(name=name)
    if name in _FIRST_USE:
        yield f'stopifnot(isNamespaceLoaded("{name}")){_FRAME}{_FIRST_USE[name]}'
