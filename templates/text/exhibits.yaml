# The titles, labels and captions of charts and tables.
profile:
  line: "{{ 'Typical' if y.log else 'Average' }}"
  observed: Observed
  pointwise: "{{ confidence }} range at each point"
  joint: "{{ confidence }} range for the whole curve"

curve:
  chart:
    title: "{{ y.label }} by {{ x.phrase }}{{ ', raw and like for like' if allowing }}"
    reading: >-
      The line shows {{ 'typical' if y.log or robust else 'average' }} {{ y.phrase }}, and the shading is its
      {{ confidence }} range. {{ 'That range is for each bin as a whole.' if method == 'regressogram' }}
      Each ring sums up the rows near it. {{ 'Extreme rows pull the rings, but hardly the line.' if robust }}
      {{ 'The line stops where the data thin out.' if trimmed }}
      {% if allowing %}Like for like allows for {{ allowing | listed(8) }}.{% endif %}
  at:
    title: "{{ y.label }} at chosen values of {{ x.phrase }}"
    fit: "{{ 'Typical' if y.log or robust else 'Average' }} {{ y.phrase }} {{ say('table.unit', y=y) }}"
    outside: outside the data

slopes:
  title: Where the curve of {{ y.phrase }} is steep, and where it is flat
  # A step such as "+1 hour" is plain beside the axis, but "+1" and "+10%" need their subject.
  change: "{{ say('step.short', step=step) }} {{ 'in ' ~ x.phrase if step.unit is not counted }}"
  along: Slope, for {{ say('slopes.change', x=x, step=step) }}
  common: How common each slope is
  counted: "{{ 'Gaps' if gaps else 'Rows' }}"
  reading: >-
    The slope is the difference in {{ y.phrase }} that goes with {{ say('slopes.change', x=x, step=step) }}
    {{- ', measured across ' ~ say('step.width', x=x, width=width) if width }}. The curve rises where the light band is
    above zero, and falls where it is below. Elsewhere, the data cannot tell.

gradients:
  title: Slope (gradient) of {{ y.phrase }} with {{ x.phrase }}{{ ', like for like' if adjusted }}
  slope: Slope
  gradient_mean: "{{ 'Along the line' if straight else 'Mean' }}"
  raw_gradient_mean: "{{ 'Along the line' if straight else 'Mean' }}, raw"
  gradient_median: Median
  gradient_sd: Spread (SD)
  gradient_iqr: Spread (IQR)
  gradient_at_mean: At the mean {{ x.phrase }}
  per_unit: >-
    {% set unit = 'day' if x.type == 'date' else x.unit %}{{ 'Log ' ~ y.phrase if y.log else say('table.column', y=y) }} per
    {% if x.log %}unit of log {{ x.phrase }}{% elif not unit or unit.startswith('per ') %}unit of {{ x.phrase }}
    {% else %}{{ ('1' | amount(unit, difference=true)).removeprefix('1 ') }}{% endif %}
  per_step: Difference for {{ say('step.short', step=step) }} in {{ x.phrase }}
  caption: >-
    {% if not straight %}The slope varies along the curve, and is summed up over
    {{ 'the gaps between neighbouring values' if gaps else 'the rows' }}.{% endif %}
    Each figure is an estimate (its standard error) [its {{ confidence }} range].

quantile_curves:
  title: "{{ y.label }} by {{ x.phrase }}: its {{ say('quantiles.name', p=p) | lower }}"
  reading: >-
    At each {{ x.phrase }}, {{ p | percent }} of {{ row_name }} lie below the dark line. The shading is its {{ confidence }} range.
  at: Quantiles of {{ y.phrase }} at chosen values of {{ x.phrase }}
  crossings: Where the {{ say('quantiles.name', p=p) | lower }} of {{ y.phrase }} passes each value
  of_rate: "{{ y.label }} has only two values, so it has no quantile curves."
  too_few: >-
    {{ rows | rows }} leave too few beyond the {{ quantiles | map('percent') | listed }} point to place its curve, so it is left out.
  method: >-
    Quantile curves are penalised splines under a smoothed check loss (Fasiolo and others 2021), with a wild bootstrap for
    their bands. A value is passed where the curve first reaches it, and its range is where the band holds it.

importance:
  title: Which factors matter most for {{ y.phrase }}
  axis: Share of variation that only this factor explains
  reading: >-
    Each bar is how much less of {{ y.phrase }} the model explains without that factor. Factors that move together cover
    for each other, and so score less. {% if shown < count %}These are the first {{ shown }} of {{ count }}.{% endif %}

case:
  title: "{{ y.label }} in named cases"
  case: Case
  mean: "{{ 'Typical' if y.log else 'Average' }} for such cases {{ say('table.unit', y=y) }}"
  one: Range for a single one

slope:
  title: Slopes of {{ y.phrase }}
  step: Step
  caption: >-
    These are from the model as the spec wrote it.
    {{ 'The findings also allow for the rivals that are named under Methods.' if moved }}

rivals:
  trend: the trend over time
  season: the season
  weekday: the day of the week
  title: How other fits compare
  name: "{{ name }} {{ '(this report)' if own }}"
  inside: Error on its own rows
  outside: Error on rows left out
  caption: >-
    Root mean squared error, {{ 'on the log scale' if y.log else 'in ' ~ (y.unit or 'unit') | plural }}. A wigglier fit
    always looks better on the rows that it was fitted to, so judge by the last column, where lower is better.

figures:
  graded:
    title: Where the line could lie
    reading: >-
      The darker the shade, the more plausible the value. From the inside out, the bands are the 50%, 70%, 80%, 90% and
      95% ranges at each point.
  refits:
    title: Lines that other samples could give
    line: Refitted to a simulated sample
    reading: >-
      Each thin line is the same fit made to another sample, simulated from this one. At any one point, about
      {{ confidence }} of such lines lie within the band.
  means:
    title: Plausible values of the fitted {{ y.phrase }}
    panel: "{{ x.label }}: {{ at.number | value(x) }}"
    samples: Samples
    reading: How the fitted value varies across simulated samples. The wider the heap, the less certain it is.
  variance:
    title: Scatter around the curve
    axis: SD of {{ 'log' if y.log }} {{ y.phrase }}
    reading: >-
      How far single rows typically lie from the curve (their standard deviation). A flat line means that they scatter
      equally everywhere.
  prediction:
    title: Where one new value of {{ y.phrase }} will fall
    row: "{{ confidence }} range for one new row"
    line: "{{ confidence }} range for the line"
    reading: >-
      About {{ confidence }} of new rows will fall in the wide band. The narrow band is the range for the line itself,
      which is known far better than any one row.
    table: Where one new value will fall (prediction intervals)
    column: "{{ y.label }} in one new row"

effects:
  title: What goes with {{ y.phrase }}
  meaning: Like for like holds the model's other factors equal; raw ignores them.
  reading: >-
    Each dot is the difference in {{ y.phrase }} that goes with the change on the left, and its line is the range that
    fits the data. {{ say('effects.meaning') if raw }}
    {% if shown < examined %}These are {{ shown }} of {{ examined }} comparisons.{% endif %}
  comparison: Comparison
  difference: Difference
  clear: Clear?
  is_clear: yes
  not_clear: no
  borderline: borderline
  caption: >-
    {{ say('effects.meaning') if raw }} {{ 'A number is compared from its 10th to its 90th percentile, or where most of its move lies.' if numbers }}
    An effect is clear when chance is an unlikely cause.
    {{ 'A borderline one would be clear alone, but could be chance among all that were examined.' if borderline }}
    {% if shown < examined %}These are {{ shown }} of {{ examined | number }} effects; the appendix has every coefficient.{% endif %}

regression:
  curves:
    title: "{{ y.label }} against {{ xs | map(attribute='phrase') | join(', ') }}"
    reading: >-
      The line is the {{ 'typical' if y.log else 'average' }} {{ y.phrase }}
      {{- ", with the model's other factors held at their averages" if held }}, and the shading is the range that fits
      the data at each point. Each ring sums up the rows near it.
      {% if xs | length < count %}These are the first {{ xs | length }} of {{ count }} curves.{% endif %}

coefficients:
  title: Coefficients
  term: Term
  estimate: Estimate
  average: Average effect
  gaussian: Coefficient
  binomial: Log odds
  poisson: Log ratio
  sigma: Residual standard deviation
  r_squared: Share of variation explained (R²)
  caption: >-
    {{ y.label ~ ' is on the natural log scale.' if y.log }} {% for x, reference, bent in predictors %}
    {{ x.label ~ ' is a penalised spline, with no coefficient of its own.' if bent }}
    {{ x.label ~ ' is measured against ' ~ x.named(reference) ~ '.' if reference is not none }}
    {{ x.label ~ ' is in days since 1 January 1970.' if x.type == 'date' }} {% endfor %}

groups:
  title: >-
    {% if x is none %}Typical {{ y.phrase }}{% else %}{{ say('effect.difference', y=y) }}
    {{ say('comparison.where', x=x, start=start, end=end) }}
    {%- endif %}, by {{ by.phrase }}
  column: "{{ 'Typical ' ~ y.phrase ~ ' ' ~ say('table.unit', y=y) if x is none else say('effect.difference_with_unit', y=y) }}"
  reading: >-
    Each dot is one group's estimate, and its line is the range that fits the data. Where lines overlap widely, the
    order of the groups may be chance.
  few: too few to say
  apart: covers another range
  lacking: "{{ group }} ({{ why }})"
  curves:
    title: "{{ y.label }} by {{ x.phrase }}, for each {{ by.phrase }}"
    reading: >-
      One curve for each {{ by.phrase }}, on the same scales. The band is the {{ confidence }} range at each point, and
      each ring sums up the rows near it.

quantiles:
  title: Quantiles of {{ y.phrase }}
  by_group: Quantiles of {{ y.phrase }} {{ say('table.unit', y=y) }}, by {{ by.phrase }}
  quantile: Quantile
  name: >-
    {{ {0: 'Lowest', 0.25: 'Lower quartile', 0.5: 'Median', 0.75: 'Upper quartile', 1: 'Highest'}.get(p)
    or (100 * p) | number(6) ~ '% point' }}
  caption: >-
    A 10% point is the value that 10% of the rows are at or below. Half are at or below the median.
    {{ 'Where a range lacks an end, there are too few rows to place it.' if open }}

histogram:
  title: How {{ y.phrase }} is spread
  reading: >-
    The taller a bar, the more of the rows have values there. Half of the rows lie on each side of the median.
    {% if outside.number %}Off the chart: {{ outside }} of {{ rows | rows }}.{% endif %}

boxes:
  title: "{{ y.label }} by {{ by.phrase }}"
  reading: >-
    Each box holds the middle half of a group's rows, and the mark inside it is the median. Whiskers, where they are
    drawn, hold 9 rows in 10.

shares:
  title: Chance of each {{ y.phrase }}
  given: Chance of each {{ y.phrase }}, given {{ by.phrase }}
  joint: Share of all rows, by {{ by.phrase }} and {{ y.phrase }}
  range: "{{ 'over ' ~ low | amount(y.unit) if low }} {{ 'up to ' ~ high | amount(y.unit) if high }}"
  axis: Share of rows
  chance: Chance
  any: Any
  reading: Each dot is a share of the rows, and its line is the range that fits the data.
  commonest: >-
    {{ say('shares.reading') }} {% if shown < count %}These are the {{ shown }} commonest of {{ count }} categories.
    The table has them all.{% endif %}
  panel: "{{ y.label }}: {{ label }}"
  add_up: Each group's chances add up to 100%.
  margin: The last column is the marginal chance of each group.
