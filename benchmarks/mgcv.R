# Usage: Rscript mgcv.R FOLDER. Fits each sample in rows.csv, and writes its curve at points.csv to fits.txt.
suppressPackageStartupMessages(library(mgcv))
setwd(commandArgs(trailingOnly = TRUE)[1])
rows <- read.csv("rows.csv")
points <- read.csv("points.csv")

curve_at <- function(sample, at) {
  k <- min(if (nrow(sample) < 1000) 20 else 40, length(unique(sample$x)))
  predict(gam(y ~ s(x, k = k), data = sample, method = "REML"), at)
}

fits <- Map(curve_at, split(rows, rows$sample), split(points, points$sample))
writeLines(format(unlist(fits), digits = 15), "fits.txt")
