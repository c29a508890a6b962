title: Clark and Lake station
data: {source: data/station.csv, date: date, window: 90 days, holidays: US, row_name: days}
columns:
  riders: {label: Riders, good: up}
analyses:
  riders: {kind: metric, y: riders, statistic: sum, alert: unusual}
