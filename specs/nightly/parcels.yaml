title: "Deliveries from {depot}"
data:
  source: parcels.csv
  derive: {late: hours > 24}
  date: date
  window: 90 days
  row_name: parcels
columns:
  late: {label: Late delivery, good: down}
  hours: {label: Delivery time, unit: hours, good: down}
  distance: {label: Distance, unit: km}
for_each: depot
analyses:
  late: {kind: metric, y: late, target: 12%, drivers: [carrier], alert: unusual}
  slowest: {kind: metric, y: hours, statistic: p90}
  parcels: {kind: metric}
  distance: {kind: curve, y: late, x: distance}
deliver:
  - {email: [director@example.org]}
  - {email_each: managers.csv}
