"""What R does before a script: load the namespaces that the script will, and seed the random generator.

Only what it attaches first is attached, so one that forgets `library` fails as it should. Only well-known packages are
ever loaded, because a warm-up runs outside any one script's cell.
"""

import itertools
import re
from collections.abc import Iterator

from causalverify.sandbox.job import Prelude
from causalverify.verify.read import libraries, r

_PATCH = """
patch <- function(package, change) {
  force(package)
  put <- function(name, value, home) if (exists(name, home, inherits = FALSE)) {
    unlockBinding(name, home); assign(name, value, home); lockBinding(name, home)
  }
  apply <- function(...) {
    changed <- change(asNamespace(package))
    homes <- c(asNamespace(package), if (package %in% .packages()) as.environment(paste0("package:", package)))
    for (home in homes) for (name in names(changed)) put(name, changed[[name]], home)
  }
  if (isNamespaceLoaded(package)) apply() else setHook(packageEvent(package, "onLoad"), apply)
}
"""
# R seeds a child process from the clock. Here each gets the next seed, unless the script has chosen parallel streams.
EACH_RUN = (
    _PATCH
    + """
set.seed(0)
patch("parallel", function(home) {
  children <- 0
  own <- mget(c("mc.advance.stream", "mc.set.stream", "makePSOCKcluster"), home)
  list(
    mc.advance.stream = function() { children <<- children + 1; own$mc.advance.stream() },
    mc.set.stream = function() {
      own$mc.set.stream()
      if (!exists(".Random.seed", globalenv())) { set.seed(children); children <<- (children * 1009) %% 1e9 }
    },
    makePSOCKcluster = function(...) {
      cluster <- own$makePSOCKcluster(...)
      home$clusterApply(cluster, children + seq_along(cluster), set.seed)
      children <<- children + length(cluster)
      cluster
    }
  )
})
"""
)
# Like `install.packages`, they do nothing, and loading the package then tells whether it is there.
_HARMLESS_INSTALLERS = """
sources <- c("github", "gitlab", "bitbucket", "git", "cran", "version", "url", "local")
installers <- c("install", "pak", "pkg_install", paste0("install_", sources))
managers <- c("remotes", "devtools", "pak", "BiocManager", "renv")
nothing <- function(...) invisible(NULL)
for (manager in managers) patch(manager, function(home) sapply(installers, function(name) nothing))
assign("::", envir = .AutoloadEnv, function(package, name) {
  package <- as.character(substitute(package)); name <- as.character(substitute(name))
  if (package %in% managers && name %in% installers) nothing else getExportedValue(package, name)
})
"""
_INSTALLS = re.compile(r"\b(remotes|devtools|pak|BiocManager|renv)\b")

# The order decides which package masks which, so none is attached once one has been left out.
_ATTACH = 'stopifnot(vapply(c({earlier}), function(name) name %in% .packages(), NA)); library("{name}")'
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
_BRINGS = {
    "tidyverse": ("ggplot2", "tibble", "tidyr", "readr", "purrr", "dplyr", "stringr", "forcats", "lubridate"),
    "AER": ("lmtest", "sandwich"),
}
# That one changes how R itself finds functions.
_WARMED = libraries.R - {"conflicted"}


def prelude_for(script: str) -> Prelude:
    each_run = EACH_RUN + _HARMLESS_INSTALLERS * bool(_INSTALLS.search(script))
    return Prelude((_FRAME + _BASE, *dict.fromkeys(_steps(script))), each_run)


def _steps(script: str) -> Iterator[str]:
    first = list(dict.fromkeys(itertools.takewhile(_WARMED.__contains__, r.attached_first(script))))
    for number, name in enumerate(first):
        yield _ATTACH.format(name=name, earlier=", ".join(map(repr, first[:number])))
        yield from _first_uses(name)
    for name in r.packages_in(script):
        if name in _WARMED and name not in first:
            yield from (_LOAD.format(name=each) for each in (name, *_BRINGS.get(name, ())))
            yield from _first_uses(name)


def _first_uses(name: str) -> Iterator[str]:
    """Steps of their own, so that an unfit one does not cost the loading. They must not load what was left out."""
    for each in (name, *_BRINGS.get(name, ())):
        if each in _FIRST_USE:
            yield f'stopifnot(isNamespaceLoaded("{each}")){_FRAME}{_FIRST_USE[each]}'
