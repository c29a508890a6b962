# Run `python specs/showcase/fetch.py` first.
# The data are CPS1988 of the R package AER, as used by Bierens and Ginther (2001, Empirical Economics 26, 307-324).
title: Pay, education and experience across US regions
text: >
  Men aged 18 to 70 working full time, surveyed in March 1988. Wages are in 1992 dollars. Experience is estimated
  from age and education.
data:
  source: data/pay.csv
  derive: {area: "upper(region[1]) || region[2:]"}
  where: parttime = 'no' AND experience >= 0
columns:
  wage: {label: Weekly wage, unit: $, scale: log}
  education: {label: Education, unit: years}
  experience: {label: Experience, unit: years}
  area: {label: Region}
analyses:
  experience:
    title: Experience
    kind: curve
    y: wage
    x: experience
    at: [5, 25, 45]
  education:
    title: Education, by region
    kind: regression
    y: wage
    x: [education, {column: experience, spline: 4}]
    by: area
  regions:
    title: Regions
    kind: distribution
    y: wage
    by: area
theme:
  footer: "Source: US Census Bureau, Current Population Survey, March 1988, from the R package AER."
