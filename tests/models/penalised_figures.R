# Prints tests/fixtures/penalised.json. Its argument is penalised_data.survey() as a CSV file.
suppressMessages({library(splines); library(mgcv); library(lme4)})
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
new <- data.frame(x = c(-3, 1, 3, 5, 7, 9, 14), z = 0.5, g = "new", h = "h2")
inside <- new[2:6, ]
numbers <- function(values) paste0("[", paste(signif(values, 10), collapse = ", "), "]")
entry <- function(name, ...) {
  parts <- list(...)
  paste0(' "', name, '": {\n', paste0('  "', names(parts), '": ', sapply(parts, numbers), collapse = ",\n"), "\n }")
}
spline <- function(name, fit) with(predict(fit, new, se.fit = TRUE), entry(name, linear = fit, errors = se.fit))
smooth <- function(name, fit) {
  at <- predict(fit, inside, se.fit = TRUE, unconditional = TRUE)
  entry(name, linear = at$fit, errors = at$se.fit, df = sum(fit$edf))
}
mixed <- function(name, formula, w = rep(1, nrow(d))) {
  d$w <- w
  fit <- suppressMessages(lmer(formula, d, weights = w, control = lmerControl("bobyqa")))
  entry(name, fixed = fixef(fit), errors = sqrt(diag(vcov(fit))), levels = ranef(fit)$g[, 1], sigma = sigma(fit),
        unseen = predict(fit, new[1, ], allow.new.levels = TRUE))
}
levels_of <- gam(grouped_event ~ z + s(g, bs = "re"), binomial, d, method = "REML")
cat("{\n", paste(
  spline("ns", lm(wave ~ ns(x, 4) + z, d)),
  spline("ns logit", glm(event ~ ns(x, 4) + z, binomial, d, control = list(epsilon = 1e-14))),
  smooth("gam", gam(wave ~ s(x, bs = "cr", k = 16) + z, data = d, method = "REML")),
  smooth("gam logit", gam(event ~ s(x, bs = "cr", k = 16) + z, binomial, d, method = "REML")),
  entry("gam logit levels", coefficients = coef(levels_of), df = sum(levels_of$edf)),
  mixed("one group", grouped ~ z + (1 | g)),
  mixed("crossed", grouped ~ z + (1 | g) + (1 | h)),
  mixed("weights", grouped ~ z + (1 | g), d$w),
  mixed("boundary", ungrouped ~ z + (1 | g)),
  sep = ",\n"), "\n}\n", sep = "")
