title: Sales
data: {source: feed.csv, date: date, window: 10 days}
resamples: 99
analyses:
  shape: {kind: curve, y: y, x: x}
  model: {kind: regression, y: y, x: [x]}
  spread: {kind: distribution, y: y}
