"""Runs before an R script, and notes each fit that the script makes, in the form that `recorder.py` does.

A watched function keeps its own frame and its compiled body, so `match.call` and `parent.frame` see no wrapper.
"""

_NOTES = r"""
file <- file.path(getwd(), RECORD_FILE)
process <- Sys.getpid(); counts <- new.env(); bytes <- 0; depth <- 0; done <- 0
starts <- tryCatch(vapply(attr(parse("script.R", keep.source = TRUE), "srcref"), `[`, 0, 1), error = function(e) 0)
addTaskCallback(function(...) { done <<- done + 1; depth <<- 0; TRUE })

numbers <- function(x) sprintf("[%s]", paste(ifelse(is.finite(x), sprintf("%.17g", x), "NaN"), collapse = ","))
texts <- function(x) {
  plain <- gsub("[\"\\\\[:cntrl:]]", "", enc2utf8(as.character(x)))
  sprintf("[%s]", paste(sprintf("\"%s\"", plain), collapse = ","))
}
rows_of <- function(table) sprintf("[%s]", paste(apply(table, 1, numbers), collapse = ","))
moments <- function(values, scaled) {
  values <- matrix(as.numeric(as.matrix(values)), length(scaled))
  centre <- colMeans(values); own <- sweep(values, 2, centre)
  spread <- sqrt(colMeans(own * own)); own <- sweep(own, 2, ifelse(spread > 0, spread, 1), "/")
  rows_of(cbind(centre, spread, colMeans(own * own * own), colMeans(own * scaled), colMeans(own * scaled^2)))
}
variables <- function(given) {
  # As a matrix, a panel's series would be laid out by unit and period.
  given$outcome <- outcome <- as.numeric(given$outcome); scaled <- outcome - mean(outcome)
  scaled <- scaled / max(sqrt(mean(scaled^2)), 1e-300)
  given <- Filter(length, given)
  grouping <- function(groups) {
    codes <- match(groups, unique(groups))
    numbers(c(max(codes), sum(rowsum(scaled, codes)^2 / tabulate(codes)) / length(codes)))
  }
  c(vapply(given[names(given) != "effects"], moments, "", scaled), rows = length(outcome),
    effects = sprintf("[%s]", paste(vapply(given$effects, grouping, ""), collapse = ",")))
}
write_note <- function(note, lines, described) {
  flags <- Filter(length, note[c("robust", "plain", "fuzzy")])
  fields <- c(
    lines = numbers(lines), kind = sprintf("\"%s\"", note$kind), names = texts(names(note$estimates)),
    estimates = numbers(as.numeric(note$estimates)), ses = numbers(as.numeric(note$ses)),
    endogenous = texts(note$endogenous), cutoff = if (length(note$cutoff)) sprintf("%.17g", note$cutoff),
    vapply(flags, function(flag) if (isTRUE(flag)) "true" else "false", ""),
    if (described && length(note$variables)) tryCatch(variables(note$variables()), error = function(e) NULL)
  )
  line <- sprintf("{%s}\n", paste(sprintf("\"%s\":%s", names(fields), fields), collapse = ","))
  bytes <<- bytes + nchar(line, "bytes")
  cat(line, file = file, append = TRUE)
}
note <- function(value, frame, name) {
  if (depth > 0 || Sys.getpid() != process || bytes > 3e6) return()
  # A library's own fits are not the script's.
  if (sum(vapply(sys.frames(), function(each) exists(".noted", each, inherits = FALSE), NA)) > 1) return()
  calls <- sys.calls()
  place <- paste(done, name, substr(deparse(calls[[length(calls) - 1]], nlines = 1), 1, 200))
  counts[[place]] <- count <- get0(place, counts, inherits = FALSE, ifnotfound = 0) + 1
  if (count > 30) return()
  depth <<- 1; on.exit(depth <<- 0)
  tryCatch(suppressMessages(suppressWarnings({
    found <- described[[name]](value, frame)
    if (length(found)) write_note(found, stats::na.omit(starts[done + 1]), count <= 6)
  })), error = function(e) NULL)
}
watching <- function(own, name) {
  code <- .Internal(bodyCode(own))
  if (typeof(code) != "bytecode") return(own)
  # A `return` in compiled code ends that code alone, so the lines after it still run.
  body <- bquote({ .noted <- NULL; .noted <- .(code); .(note)(.noted, environment(), .(name)); .noted })
  watched <- as.function(c(formals(own), body), environment(own))
  attributes(watched) <- attributes(own)
  watched
}
"""

_DESCRIPTIONS = r"""
errors <- function(covariance, estimates) sqrt(diag(as.matrix(covariance)))[names(estimates)]
of_model <- function(x, kind, variables = NULL, ...) {
  estimates <- stats::na.omit(stats::coef(x))
  list(kind = kind, estimates = estimates, ses = errors(stats::vcov(x), estimates), variables = variables, ...)
}
kept <- function(columns, x) columns[, names(stats::na.omit(stats::coef(x))), drop = FALSE]
of_lm <- function(x, frame) {
  family <- if (inherits(x, "glm")) x$family$family else "gaussian"
  kind <- if (family == "gaussian") "linear" else if (grepl("binomial", family)) "binary" else "other"
  of_model(x, kind, function() list(
    outcome = if (inherits(x, "glm")) x$y else stats::model.response(x$model),
    columns = kept(stats::model.matrix(x), x),
    weights = stats::model.weights(x$model), fitted = if (kind == "linear") x$fitted.values
  ))
}
of_ivreg <- function(x, frame) of_model(x, if (is.null(x$terms$instruments)) "linear" else "iv", function() list(
  outcome = x$y, columns = kept(stats::model.matrix(x, component = "regressors"), x), weights = x$weights,
  instruments = if (!is.null(x$terms$instruments)) stats::model.matrix(x, component = "instruments")
))
of_fixest <- function(x, frame) if (inherits(x, "fixest") && !identical(x$iv_stage, 1) && !is.null(x$coeftable)) {
  is_iv <- isTRUE(x$is_iv) || isTRUE(x$iv)
  part <- function(type) as.matrix(stats::model.matrix(x, type = type))
  list(
    kind = if (is_iv) "iv" else if (x$method == "feols") "linear" else "other",
    estimates = stats::setNames(x$coeftable[, 1], rownames(x$coeftable)), ses = x$coeftable[, 2],
    robust = !identical(attr(x$coeftable, "type"), "IID") && !identical(attr(x$coeftable, "vcov_type"), "IID"),
    endogenous = x$iv_endo_names_fit, plain = is.null(x$slope_flag),
    variables = function() {
      columns <- part(if (is_iv) "iv.rhs2" else "rhs")
      if (is_iv) columns[, x$iv_endo_names_fit] <- part("iv.endo")
      list(outcome = part("lhs"), columns = columns[, rownames(x$coeftable), drop = FALSE], weights = x$weights,
           instruments = if (is_iv) part("iv.inst"), effects = x$fixef_id,
           fitted = if (!is_iv) x$fitted.values)
    }
  )
}
of_plm <- function(x, frame) {
  is_iv <- length(x$formula)[2] > 1 && !is.na(length(x$formula)[2])
  absorbed <- if (x$args$model == "fd") 1:2 else if (x$args$model == "within")
    switch(x$args$effect, individual = 1, time = 2, twoways = 1:2)
  plain <- !is_iv && x$args$model %in% c("within", "pooling")
  of_model(x, if (is_iv) "iv" else "linear", plain = plain, function() list(
    outcome = x$model[[1]], columns = kept(stats::model.matrix(x, model = "pooling"), x), weights = x$weights,
    effects = as.list(attr(x$model, "index"))[absorbed]
  ))
}
of_felm <- function(x, frame) {
  is_iv <- !is.null(x$stage1)
  found <- of_model(x, if (is_iv) "iv" else "linear", robust = !is.null(x$clustervar), plain = !is_iv, function() list(
    outcome = x$response, columns = kept(stats::model.matrix(x, centred = FALSE), x), effects = x$fe,
    weights = if (!is.null(x$weights)) x$weights^2, fitted = if (!is_iv) x$fitted.values
  ))
  found$endogenous <- grep("(fit)", names(found$estimates), fixed = TRUE, value = TRUE)
  found
}
of_estimatr <- function(kind) function(x, frame) of_model(x, kind, robust = x$se_type != "classical", function() {
  given <- frame$model_data
  list(outcome = given$outcome, columns = kept(given$design_matrix, x), weights = given$weights,
       instruments = given$instrument_matrix, fitted = if (kind == "linear") x$fitted.values,
       effects = if (length(given$fixed_effects)) as.list(as.data.frame(given$fixed_effects)))
})
of_rdrobust <- function(x, frame) list(
  kind = "threshold", estimates = x$coef[, 1], ses = x$se[, 1], cutoff = x$c, fuzzy = !is.null(x$call$fuzzy)
)
one <- function(kind, estimate, se) list(kind = kind, estimates = c(effect = as.numeric(estimate)), ses = se)
of_covariance <- function(value, frame) {
  estimates <- stats::na.omit(stats::coef(frame$x))
  list(kind = "errors", estimates = estimates, ses = errors(value, estimates), robust = TRUE)
}
described <- list(
  lm = of_lm, glm = of_lm, ivreg = of_ivreg, feols = of_fixest, feglm = of_fixest, plm = of_plm, felm = of_felm,
  summary.fixest = function(x, frame) {
    found <- of_fixest(x, frame)
    if (length(found)) c(list(kind = "errors"), found[c("estimates", "ses", "robust")])
  },
  lm_robust = of_estimatr("linear"), iv_robust = of_estimatr("iv"), rdrobust = of_rdrobust,
  svyglm.survey.design = function(x, frame) of_model(x, "errors", robust = TRUE),
  difference_in_means = function(x, frame) one("means", x$coefficients, x$std.error),
  Match = function(x, frame) one("matching", x$est, x$se), matchit = function(x, frame) list(kind = "matching"),
  aggte = function(x, frame) one("cohorts", x$overall.att, x$overall.se),
  vcovHC.default = of_covariance, vcovHC.plm = of_covariance, vcovCL = of_covariance, NeweyWest = of_covariance
)
watched <- list(
  stats = c("lm", "glm"), AER = "ivreg", ivreg = "ivreg", fixest = c("feols", "feglm", "summary.fixest"),
  plm = c("plm", "vcovHC.plm"), lfe = "felm", estimatr = c("lm_robust", "iv_robust", "difference_in_means"),
  rdrobust = "rdrobust", survey = "svyglm.survey.design", Matching = "Match", MatchIt = "matchit", did = "aggte",
  sandwich = c("vcovHC.default", "vcovCL", "NeweyWest")
)
watch <- function(package) patch(package, function(home) {
  names <- Filter(function(name) exists(name, home, inherits = FALSE), watched[[package]])
  changed <- sapply(names, function(name) watching(get(name, home), name), simplify = FALSE)
  # A method is called from its generic's table.
  for (other in lapply(loadedNamespaces(), asNamespace)) for (name in names) {
    table <- other$.__S3MethodsTable__.
    if (!is.null(table) && identical(table[[name]], home[[name]])) assign(name, changed[[name]], table)
  }
  changed
})
for (package in names(watched)) watch(package)
"""


def recorder(record_file: str) -> str:
    """It needs `patch` of the prelude."""
    return f'\nRECORD_FILE <- "{record_file}"{_NOTES}{_DESCRIPTIONS}'
