# Run `python specs/showcase/fetch.py` first. The data end in 2013, so add `--as-of 2013-12-31`.
# Source: US Bureau of Transportation Statistics, as published in the R package nycflights13.
title: "Departure delays at {airport}"
data:
  source: data/flights.csv
  derive:
    date: make_date(year, month, day)
    airport: CASE origin WHEN 'EWR' THEN 'Newark' WHEN 'LGA' THEN 'LaGuardia' ELSE origin END
  date: date
  window: 90 days
  cluster: date
for_each: airport
columns:
  dep_delay: {label: Departure delay, unit: min, range: [-60, 1440]}
  hour: {label: Hour of the day, unit: hour}
  date: {label: Date}
analyses:
  buildup:
    title: Delay through the day
    kind: curve
    y: dep_delay
    x: hour
    at: [7, 19]
    text: >
      The average delay is {fit at=7 | value} minutes at 07:00 and {fit at=19 | value} minutes at 19:00.
      Hours are those of the timetable. A negative delay is an early departure.
      Cancelled flights have no delay, and are left out.
    alert: {quantity: gradient_mean, above: 1.5}
  delays:
    title: How long delays last
    kind: distribution
    y: dep_delay
theme:
  footer: "Source: US Bureau of Transportation Statistics, from the R package nycflights13."
