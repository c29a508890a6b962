# A regression's checks. A verdict that fails may be page 1's caveat, so it must read well without its question.
checks:
  origin:
    question: &shape Does the model's shape follow the data?
    failed: >-
      The model is forced through zero and the data do not pass there, which distorts its effects. Remove
      'intercept: false'.
  shape:
    question: *shape
    passed: >-
      {% if followed %}{{ y.label | opening }} {{ y | verb('bends') }} along {{ followed | map(attribute='phrase') | listed(5) }}.
      The findings follow that, while the coefficients are straight-line averages.
      {% else %}Yes. It misses no bend that is large beside the scatter.{% endif %}
    failed: >-
      {% if x %}{{ y.label | opening }} bends along {{ x.phrase }}, where the model draws a straight line, so its effect is
      only a rough average. A spline for {{ x.phrase }} would follow it.
      {% else %}The model misses {{ y.phrase }} in one direction at both its low and high ends, so its effects are only
      rough averages. {{ 'A log scale often mends this.' if not y.log }}{% endif %}
  scatter:
    question: Do the ranges suit the scatter?
    seen: >-
      {{ y.label | opening }} scatters {{ '%.1f' % times }} times as widely where the model predicts
      {{ 'high' if high else 'low' }} values
    passed: >-
      Yes. {% if even %}It is about as wide at low predictions as at high ones.
      {% else %}{{ say('checks.scatter.seen', y=y, times=times, high=high) }}, and the ranges allow for that.{% endif %}
    failed: >-
      {{ say('checks.scatter.seen', y=y, times=times, high=high) }}, but the ranges assume even scatter and may mislead.
      'inference: robust' allows for it.
  tails:
    question: Are there enough rows for how lopsided the data are?
    passed: >-
      Yes. {% if even %}Rows fall above and below the model evenly enough.
      {% else %}Some rows lie far out on one side, but {{ rows | rows }} even that out.{% endif %}
    failed: >-
      A few values of {{ y.phrase }} lie far out on one side, too far for {{ rows | rows }} to even out, so the ranges
      are only approximate.
  overlap:
    question: Can the factors be told apart?
    passed: Yes. No effect is lost because its factor moves in step with the others.
    failed: >-
      {{ x.label | opening }} moves so closely with the other factors that its range is about {{ times | round | number }}
      times as wide. That it shows no clear effect does not mean it has none.

influence:
  most: the {{ count if count > 1 }} most {{ what }} {{ 'cluster' if clustered else 'row' }}{{ 's' if count > 1 }}
  without: >-
    Without {{ say('influence.most', what='influential', count=count, clustered=clustered) }}
    {{ '(' ~ names | join(', ') ~ ')' if names[0] }}
  sway:
    question: Do a few {{ 'clusters' if clustered else 'rows' }} drive the results?
    passed: >-
      No. {{ say('influence.without', count=count, clustered=clustered, names=names) }}, no effect moves by more than
      {{ share | percent }} of the width of its range.
    failed: >-
      {{ say('influence.without', count=count, clustered=clustered, names=names) }}, the effect of {{ subject }}
      {% if ratio <= 0 %}changes sign{% else %}is {{ (ratio - 1) | abs | percent }} {{ 'larger' if ratio > 1 else 'smaller' }}
      {%- endif %}. Check that part of the data before acting on it.
  reversal:
    question: Would dropping a handful reverse a finding?
    passed: No. Each survives losing {{ say('influence.most', what='favourable', count=count, clustered=clustered) }}.
    failed: >-
      Without {{ say('influence.most', what='favourable', count=count, clustered=clustered) }}, the effect of
      {{ subject }} vanishes or points the other way.
  refit:
    title: Effects without {{ say('influence.most', what='influential', count=count, clustered=clustered) }}
    without: Without
  flags: >-
    {% for name in raised %}{{ {'dfbetas': 'DFBETAS', 'dffits': 'DFFITS', 'covratio': 'ratio', 'cooks': 'Cook', 'hat': 'hat'}[name] }}
    {{- ', ' if not loop.last }}{% else %}none{% endfor %}
  rows:
    title: Most influential rows
    caption: >-
      Ranked by Cook's distance: how far the whole fit moves without the row. Flags name the usual cut-offs that a row
      passes (hat is leverage). In large data many harmless rows pass them.
  clusters:
    title: Most influential clusters
    caption: "Ranked by Cook's distance: how far the whole fit moves without all the rows of the cluster."

measures:
  row: Row
  cooks: Cook's distance
  hat: Leverage
  hats: Total leverage
  residual: Residual
  rstandard: Standardised residual
  rstudent: Studentised residual
  root: Root of residual's size
  normal: Normal quantile
  dffits: DFFITS
  covratio: Covariance ratio
  dfbeta: DFBETAS
  dfbetas: Largest DFBETAS
  flags: Flags

plots:
  title: Diagnostic plots
  reading: >-
    A residual is how far a row lies from the model. A sound model shows level, even clouds, dots along the line in the
    Q-Q plot, and no lone tall spike.
  fitted: Fitted {{ y.phrase }}
  residuals: Residuals against fitted
  normal: Normal Q-Q
  scale: Scale-location
  leverage: Residuals against leverage
  dfbetas:
    title: Each row's pull on each coefficient
    reading: Each spike is how far one row moves that coefficient, in standard errors. Beyond 1 is a lot.
  without:
    title: With and without {{ say('influence.most', what='influential', count=count, clustered=clustered) }}
    line: Without {{ name }}
    reading: >-
      The closer the two lines, the less that part of the data matters.
      {{ "Rows are drawn as if the model's other factors were at their averages." if held }}
    absent: "There is no line to draw without a row: no predictor is a number."
