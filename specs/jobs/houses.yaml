title: House prices in Ames
data: {source: data/houses.csv, row_name: sales}
columns:
  Sale_Price: {label: Price, unit: $, scale: log}
  Gr_Liv_Area: {label: Living area, unit: sq ft, scale: log}
  Bedroom_AbvGr: {label: Bedrooms}
  Neighborhood: {label: Neighbourhood}
  Year_Built: {label: Year built}
analyses:
  price:
    kind: regression
    y: Sale_Price
    x: [Bedroom_AbvGr, Gr_Liv_Area, Neighborhood, Year_Built]
    cases:
      A starter home in Gilbert: {Gr_Liv_Area: 1200, Neighborhood: Gilbert, Bedroom_AbvGr: 3, Year_Built: 1995}
