# Monte Carlo studies. `fits` holds each fit's name and figures.
simulation:
  method: >-
    {{ samples | number }} samples with {{ design }} x and {{ law }} noise. Errors are averaged over {{ points }} evenly
    spaced points. Squared bias is corrected for the noise in the average fit.
  samples:
    question: Were there enough samples?
    passed: &samples >-
      With {{ samples | number }} samples, chance leaves a standard error uncertain by about
      {{ ((2 * samples) ** -0.5) | percent }}. Each table gives the Monte Carlo error of its own figures.
    failed: *samples
  chance: &chance "Brackets give the Monte Carlo error: what is left to chance with this many samples."
  figure: "{{ ('%.2g' % number) | float | number(10) }}"
  rows: Rows in each sample
  mean_fit:
    heading: "{{ 'On average, ' ~ best ~ ' comes closest to the truth' if fits[1:] else 'The average fit and the truth' }}"
    text: >-
      Averaged over {{ samples | number }} samples, the fit typically misses the true curve {% for name, gap in fits %}
      by {{ say('simulation.figure', number=gap) }} for {{ name }}{{ '.' if loop.last else ', and' }} {% endfor %}
    chart: The average fit against the truth
    reading: A gap between the lines is an error that the fit makes on average.
    truth: Truth
    average: Average fit
  bias_variance:
    heading: "{{ 'In a single sample, ' ~ best ~ ' errs least' if fits[1:] else 'Bias and variance' }}"
    text: >-
      A steady miss makes up {% for name, share in fits %}{{ share | percent }} of the error for {{ name }}
      {{- '.' if loop.last else ', and' }} {% endfor %} The rest changes from sample to sample.
    table: Average squared error of each fit
    caption: Bias is the steady miss, and variance the change from sample to sample. {{ say('simulation.chance') }}
    part: Part
    error: Error
    squared_bias: Squared bias
    variance: Variance
    squared_error: Total
  band:
    heading: What one sample knows of its own error
    text: >-
      The error judged from one sample was {% for name, ratio in fits %}
      {{ 'undefined' if ratio is none else ratio | percent ~ ' of the real one' }} for {{ name }}
      {{- '.' if loop.last else ', and' }} {% endfor %}
    chart: One sample's band against all samples
    reading: The shading should be about as wide as the gap between the lines, though it need not lie on it.
    own: Band from one sample
    all: Range over all samples
    table: Typical standard error of the curve
    caption: *chance
    one: From one sample
    many: Over all
  standard_error:
    heading: &steady How more rows steady the average slope
    chart: *steady
    measure: Standard error of the slope
    text: &moves >-
      As the rows grow from {{ sizes[0] | number }} to {{ sizes[-1] | number }}, the {{ say(measure) | lower }} goes
      {% for name, first, last in fits %}from {{ say('simulation.figure', number=first) }} to
      {{ say('simulation.figure', number=last) }} for {{ name }}{{ '.' if loop.last else ', and' }} {% endfor %}
    reading: &lower Lower is more precise. Bars show the Monte Carlo error.
  convergence:
    heading: &shrinks The error at x = {{ at | number(6) }} as rows grow and the span shrinks
    chart: *shrinks
    measure: Mean squared error
    text: *moves
    reading: *lower
  coverage:
    heading: How often the bands hold the truth
    text: >-
      The {{ confidence }} band held the truth at {% for name, share in fits %}{{ share | percent }} of points for
      {{ name }}{{ '.' if loop.last else ', and' }} {% endfor %}
    chart: Share of samples in which each band held the truth
    reading: An honest band's dot is near the line.
    table: Coverage and width
    caption: *chance
    band: Band
    held: Held the truth
    width: Width
    pointwise: At each point
    simultaneous: Whole curve
    gradient: Average slope
