# Run `python specs/showcase/fetch.py` first.
title: Pay, education and experience across US regions
text: >
  Men aged 18 to 70 in the US Census Bureau's Current Population Survey of March 1988, in 1992 dollars.
  Prepared by Bierens and Ginther (2001), and published as CPS1988 in the R package AER.
data:
  source: data/pay.csv
  where: parttime = 'no'
columns:
  wage: {label: Weekly wage, unit: $, scale: log}
  education: {label: Education, unit: years}
  experience: {label: Experience, unit: years}
  region: {label: Region}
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
    by: region
  regions:
    title: Regions
    kind: distribution
    y: wage
    by: region
theme:
  footer: "Source: US Census Bureau, Current Population Survey, March 1988. Full-time workers only."
