title: Pay equity
privacy: {min_group: 10}
data: {source: data/salaries.csv, row_name: professors}
columns:
  salary: {label: Salary, unit: $, scale: log}
  sex: {label: Sex, levels: [Male, Female]}
  discipline: {label: Discipline, levels: {A: Theoretical, B: Applied}}
  yrs.since.phd: {label: Years since PhD}
analyses:
  gap: {kind: regression, y: salary, x: [sex], controls: [rank, yrs.since.phd], by: discipline}
