title: "Departures from {origin}"
data:
  source: data/flights.csv
  derive: {late: dep_delay > 15}
  date: date
  window: 90 days
  holidays: US
  row_name: flights
columns:
  late: {label: Left late, good: down}
  dep_delay: {label: Delay, unit: min, good: down}
  dest: {label: Destination}
  origin: {label: Airport, levels: {EWR: Newark, JFK: JFK, LGA: LaGuardia}}
for_each: origin
analyses:
  late: {kind: metric, y: late, target: 15%, drivers: [carrier, dest], alert: unusual}
  worst: {kind: metric, y: dep_delay, statistic: p90}
  flights: {kind: metric}
  buildup: {kind: curve, y: late, x: hour, controls: [carrier, distance]}
