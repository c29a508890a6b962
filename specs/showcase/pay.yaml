# Run `python specs/showcase/fetch.py` first.
title: Pay, education and experience across US regions
text: >
  Men aged 18 to 70 working full time, from the US Census Bureau's Current Population Survey of March 1988, in 1992 dollars.
  Prepared by Bierens and Ginther (2001), and published as CPS1988 in the R package AER.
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
  footer: "Source: US Census Bureau, Current Population Survey, March 1988."
