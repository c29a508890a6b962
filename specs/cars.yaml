# Regression on small data, where single rows matter. Data: see data/README.md.
title: What sets a car's fuel economy
data:
  source: data/mtcars.csv
  id: name
  derive: {precision: 1 / wt}
columns:
  mpg: {label: Fuel economy, unit: mpg}
  wt: {label: Weight, unit: "1,000 lb"}
  hp: {label: Power, unit: hp}
  disp: {label: Engine size, unit: cu in}
  qsec: {label: Quarter-mile time, unit: s, scale: log}
  transmission: {label: Transmission, levels: [Automatic, Manual]}
analyses:
  economy:
    kind: regression
    y: mpg
    x: [wt, hp, transmission]
    figures: [dfbetas, without_row]
    export_rows: true
  engine:
    title: Engine size, as a curve
    kind: regression
    y: mpg
    x: [{column: disp, spline: 3}, transmission]
    inference: wild
  acceleration:
    title: Acceleration, in percentages
    kind: regression
    y: qsec
    x: [{column: hp, degree: 2}]
    inference: classical
  gearbox:
    title: Weight in automatic and manual cars
    kind: regression
    y: mpg
    x: [wt]
    weights: precision
    inference: pairs
    by: transmission
  proportion:
    title: Engine size in proportion to weight
    kind: regression
    y: disp
    x: [wt]
    intercept: false
    inference: jackknife
