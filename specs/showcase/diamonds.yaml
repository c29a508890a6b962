# Run `python specs/showcase/fetch.py` first.
title: Diamond prices by cut
text: >
  Better-cut stones tend to be smaller, so they look cheaper until they are compared with stones of the same
  weight, colour and clarity. Colour runs from D (best) to J, and clarity from I1 to IF (best).
data: {source: data/diamonds.csv}
columns:
  price: {label: Price, unit: $, scale: log}
  carat: {label: Weight, unit: carat, scale: log}
  cut: {label: Cut, levels: [Fair, Good, Very Good, Premium, Ideal]}
  color: {label: Colour}
  clarity: {label: Clarity, levels: [I1, SI2, SI1, VS2, VS1, VVS2, VVS1, IF]}
analyses:
  cut:
    title: Cut
    kind: regression
    y: price
    x: [cut, carat, color, clarity]
  weight:
    title: Weight
    kind: curve
    y: price
    x: carat
    controls: [cut, color, clarity]
    at: [0.5, 1, 2]
theme:
  footer: "Source: the diamonds data of the R package ggplot2."
