# The links of the HTML, and the CSV files of its charts and tables.
links:
  name: Other reports
  index: All reports
  pdf: PDF
  overview: Latest overview
  siblings: Reports in this set
  nights: Earlier
  archive: Earlier reports
  back: Back to the summary
csv:
  link: Download CSV
  link_to: "Download CSV: {{ title }}"
  panel: Panel
  series: Series
  unnamed:
    category: Category
    date: Date
    number: Value
  points: percentage points
  column: "{{ title ~ ': ' if title }}{{ part }}"
  parts:
    se: standard error
    low: low
    high: high
    unit: unit
    from: from
    to: to
    whisker_low: low whisker
    quartile_low: lower quartile
    median: median
    quartile_high: upper quartile
    whisker_high: high whisker
  marks:
    line: Line
    band: Band
    dots: Dots
    bars: Bars
    strips: Bars
    boxes: Boxes
    rule: Reference line
