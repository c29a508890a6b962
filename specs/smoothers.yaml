# Each smoother, kind of gradient and kind of inference. Data: see data/README.md.
title: Ways to draw pay against experience
data: {source: data/wage1.csv}
columns:
  wage: {label: Hourly wage, unit: $}
  educ: {label: Schooling, unit: years}
  exper: {label: Experience, unit: years}
  tenure: {label: Time with employer, unit: years}
  sex: {label: Sex}
analyses:
  like_for_like:
    title: Like for like, for women and men
    kind: curve
    y: wage
    x: exper
    controls: [educ, {column: tenure, spline: 3}]
    by: sex
    compare_fits: true
  textbook:
    title: LOESS at a fixed span, with the textbook's gradients
    kind: curve
    y: wage
    x: educ
    fit: {span: 0.8}
    inference: pairs
    gradients: {over: gaps}
  robust:
    title: Robust local lines, with central differences
    kind: curve
    y: wage
    x: exper
    fit: {span: 0.5, degree: 1, surface: exact, robust: true}
    inference: residual
    gradients: {method: difference, step: 4}
  kernel:
    title: A kernel smoother
    kind: curve
    y: wage
    x: exper
    fit: {method: kernel}
    inference: jackknife
  steps:
    title: The mean in each bin
    kind: curve
    y: wage
    x: exper
    fit: {method: regressogram, bins: [0, 5, 10, 20, 30, 55]}
  pieces:
    title: A line in each bin
    kind: curve
    y: wage
    x: exper
    fit: {method: regressogram, bins: 3, degree: 1}
