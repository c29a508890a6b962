# The smallest kind of spec: no statistical choices. Data: see data/README.md.
title: Returns to schooling
data: {source: data/wage1.csv}
columns:
  wage: {label: Hourly wage, unit: $}
  educ: {label: Schooling, unit: years}
  exper: {label: Experience, unit: years}
  tenure: {label: Time with employer, unit: years}
analyses:
  schooling: {kind: curve, y: wage, x: educ, at: [8, 12, 16]}
  wage_model: {kind: regression, y: wage, x: [educ, exper, tenure]}
