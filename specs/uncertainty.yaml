# The ways to show how sure a fit is. Data: see data/README.md.
title: Murder arrests in US states, 1973
data: {source: data/usarrests.csv, id: State}
columns:
  Murder: {label: Murder arrests, unit: "per 100,000"}
  Assault: {label: Assault arrests, unit: "per 100,000"}
  UrbanPop: {label: Urban population, unit: "%"}
analyses:
  assault:
    title: A straight line, with the classical band
    kind: curve
    y: Murder
    x: Assault
    fit: linear
    inference: classical
    at: [100, 200, 300]
    figures: [graded, prediction]
  simulated:
    title: Lines refitted to simulated samples
    kind: curve
    y: Murder
    x: Assault
    fit: {method: linear, degree: 2}
    inference: parametric
    at: [100, 200, 300]
    figures: [refits, means]
  urban:
    title: LOESS, and the scatter around it
    kind: curve
    y: Murder
    x: UrbanPop
    figures: [variance]
