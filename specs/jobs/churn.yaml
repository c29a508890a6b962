title: Customer churn
data: {source: data/churn.csv, row_name: customers}
columns:
  churn: {label: Churn, good: down}
  number_customer_service_calls: {label: Service calls}
  international_plan: {label: Plan, levels: {"no": Domestic, "yes": International}}
  total_day_minutes: {label: Daytime use, unit: min}
  account_length: {label: Account age}
analyses:
  calls: {kind: curve, y: churn, x: number_customer_service_calls}
  plans: {kind: distribution, y: churn, by: international_plan}
  factors: {kind: regression, y: churn, x: [total_day_minutes, number_customer_service_calls, international_plan, account_length]}
