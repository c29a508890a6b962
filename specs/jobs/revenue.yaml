title: Weekly revenue
data: {source: data/pizzas.csv, date: date, window: 26 weeks, holidays: US, row_name: pizzas}
columns:
  price: {label: Revenue, unit: $, good: up}
  name: {label: Product}
analyses:
  revenue: {kind: metric, y: price, statistic: sum, period: week, target: 16000, drivers: [name, type, size]}
