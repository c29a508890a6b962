# Quantiles, box plots and probability tables. Data: see data/README.md.
title: Hourly pay in the United States, 1976
data: {source: data/wage1.csv}
columns:
  wage: {label: Hourly wage, unit: $}
  educ: {label: Education, unit: year}
  occupation: {label: Occupation, levels: [Service, Clerical, Professional, Other]}
  sex: {label: Sex}
analyses:
  pay:
    kind: distribution
    y: wage
    by: occupation
    cuts: [3, 6]
  schooling:
    kind: distribution
    y: educ
    probabilities: [0.05, 0.5, 0.95]
  jobs:
    kind: distribution
    y: occupation
    by: sex
