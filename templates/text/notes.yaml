# Notes, cautions and methods.
sample:
  missing: >-
    Left out for missing values: {{ lost }} of {{ rows | rows }}
    ({% for column, count in causes %}{{ column.label }}: {{ count }}{{ ', ' if not loop.last }}{% endfor %}).
  zero_weight: "Left out for a weight of zero: {{ lost }} of {{ rows | rows }}."
  series: The rows form a series in {{ date.label }}, so all ranges allow for serial dependence between nearby rows.
  unnamed_cluster: >-
    Rows with the same {{ name }} are alike, so they are treated as a cluster. 'data.cluster: none' would treat them as independent.
  clusters: >-
    {% if run > 1 %}Dates repeat, and neighbouring dates move together. Rows within about {{ run }} dates
    {% else %}{{ 'Dates repeat.' if not named }} Rows with the same {{ by.label }}{% endif %}
    are treated as one cluster ({{ count | number }} clusters) in all ranges and tests.
    {{ 'With so few clusters, the ranges are wide and only approximate.' if few }}

fit:
  terms: >-
    {% for label, name in terms[:8] %}{{ label }} {{ '(' ~ name ~ ')' if (say(label) if label.code is defined else label) != name }}
    {{- '; ' if not loop.last }}{% endfor %}{% if terms | length > 8 %}; and {{ terms | length - 8 }} more{% endif %}
  exact: >-
    The fit is exact: {{ y.phrase }} follows from the other columns with no noise, so the ranges have no width. Is it
    computed from them?
  constant: "Left out of the model for being constant in these rows: {{ say('fit.terms', terms=terms) }}."
  collinear: >-
    Left out of the model for being collinear: {{ say('fit.terms', terms=terms) }}. The terms listed earlier already
    determine them, or the column has too few distinct values, so the other effects include theirs.
  separated: >-
    In part of the data {{ y.phrase }} never varies, so an ordinary fit would run off to infinity. Firth's correction keeps
    the estimates finite, and their ranges are only approximate.
  additive: >-
    An additive model{{ {'binomial': ' with a logit link', 'poisson': ' with a log link'}.get(family, '') }}, fitted jointly.
    {% if smooth %}{{ smooth | map(attribute='phrase') | listed(8) | opening }}
    {{ 'is a penalised spline, whose' if smooth | length == 1 else 'are penalised splines, whose' }} smoothness is chosen by
    restricted maximum likelihood. Ranges allow for the bias of smoothing.{% endif %}
  rivals: >-
    Findings come from a wider model, which also allows for
    {{ (rivals | list + (['bends in ' ~ bent | map(attribute='phrase') | listed(8)] if bent else [])) | listed }}.
  few_knots: "{{ x.label }} has too few distinct values for a spline of {{ asked }} degrees of freedom, so it has {{ has }}."
  substituted: "'inference: {{ asked }}' is unsound for these clustered or serial rows, so '{{ used }}' is used instead."
  failed: "{{ failed | number }} resamples left part of the curve with no rows, and were set aside."

inference:
  unit: {row: row, cluster: cluster, block: block of time}
  classical: the classical formula, which takes the noise to be alike in all rows
  robust: "{{ 'CR3' if clustered else 'HC3' }} standard errors, which add up how far the fit moves without each {{ unit }}"
  jackknife: the jackknife, leaving out each {{ unit }} in turn
  pairs: a pairs bootstrap of {{ resamples | number }} resamples, drawn by {{ unit }}
  wild: a wild bootstrap of {{ resamples | number }} resamples, with one normal multiplier for each {{ unit }}
  residual: "{{ resamples | number }} resamples of the residuals, which takes the noise to be alike in all rows"
  parametric: a parametric bootstrap, which takes the noise to be normal and alike in all rows
  method: >-
    Intervals are from {{ how }}, with Student's t
    {{- " on Satterthwaite's degrees of freedom" if method not in ('classical', 'residual', 'parametric') }}.
    {{ 'Serial dependence is measured on the sums for each date, as an autoregression with added noise.' if serial }}
    {% if block and not serial %}A block is about {{ block | number }} consecutive rows.{% endif %}
    A band for a whole curve uses the largest standardised error along it.

smoother:
  spline: Penalised spline
  loess: LOESS of degree {{ degree }}, span {{ span | number }}
  kernel: Kernel, bandwidth {{ bandwidth | number }}
  regressogram: "{{ 'A line' if degree else 'The mean' }} in {{ 'one bin' if bins == 1 else 'each of ' ~ bins ~ ' bins' }}"
  linear: "{{ 'Straight line' if degree == 1 else 'Polynomial of degree ' ~ degree }}"
  robust_stopped: Most rows share one value or lie on the curve, so robust fitting has no scale for outliers, and stopped.
  lower_degree: With only {{ degree + 1 }} distinct values of {{ x.phrase }}, the fit has degree {{ degree }}.
  ties: >-
    So many rows share a value of {{ x.phrase }} that a span of {{ span | number }} leaves some windows with too few
    distinct values to fit. Those windows were widened.
  gaps: Where values of {{ x.phrase }} are far apart, the bandwidth of {{ bandwidth | number }} was widened to reach enough.
  open_bins: Some values of {{ x.phrase }} lie beyond the edges in 'bins', so the outer bins are open-ended.
  fewer_bins: "{{ used }} bins are used in place of {{ asked }}, because ties or gaps in {{ x.phrase }} left some with too few rows."

curve:
  too_stiff: >-
    {% if method == 'loess' %}The span of {{ span | number }} is too wide
    {% elif method == 'kernel' %}The bandwidth of {{ bandwidth | number }} is too wide
    {% else %}A {{ say('smoother.linear', degree=degree) | lower }} is too stiff{% endif %} for these data: {{ y.phrase }}
    bends with {{ x.phrase }} in ways that the line smooths over, so its band cannot be trusted to hold the true curve.
    {{ {'loess': "'span: auto'", 'kernel': "'bandwidth: auto'"}.get(method, 'The default fit') }} would follow the bends.
  jackknife: The jackknife gives no valid range for a median or an IQR. A bootstrap would.
  outside: No estimate is given at {{ x.phrase }} {{ at | join(', ') }}, which is outside the data.
  linearity:
    question: Would a straight line do?
    passed: >-
      {% if bent %}{{ y.label }} bends with {{ x.phrase }} by more than chance would explain, so the report draws a curve.
      {% else %}The data show no clear bend, so a straight line would do and any wiggles in the curve may be chance.{% endif %}
  method: >-
    {{ name }}{% if recipe %}{{ ', ' ~ recipe.kernel ~ ' weights' if recipe.method == 'kernel' }}
    {{- ', exact surface' if recipe.exact }}{{ ', robust to outliers' if recipe.robust }}{% endif %}{{ ', weighted by ' ~ weights if weights }}.
    {% if recipe and recipe.automatic %}The smoothness was chosen by
    {{ 'leaving out whole clusters or blocks of time' if dependent else 'AICc' }}
    {{- ', then reduced so that bias is small beside the error' if recipe.method != 'regressogram' or recipe.degree }}.{% endif %}
    {% if controls and recipe %}Controls enter linearly (Speckman's method), and their uncertainty is
    in the bands.{% endif %}
    {% if width %}Gradients are central differences across {{ say('step.width', x=x, width=width) }}.{% endif %}

regression:
  leverage_one: >-
    Rows with leverage 1 fix their own fitted value, so their influence is undefined: {{ rows | listed(9) }}.
  no_range: "No range can be given for these terms, which rest on a single {{ unit }} or too few: {{ terms | listed(9) }}."
  lost_resamples: >-
    Some of the {{ resamples | number }} resamples lacked the rows needed for a term:
    {% for label, count in terms[:8] %}{{ label }} in {{ count | number }}{{ '; ' if not loop.last }}{% endfor %}
    {%- if terms | length > 8 %}; and {{ terms | length - 8 }} more{% endif %}. The ranges of those terms use the other resamples.
  no_reference: "{{ x.label }} has no terms, for lack of its reference level."
  method: >-
    {{ 'Iteratively reweighted least' if iterated else 'Weighted least' if weighted else 'Least' }} squares by QR.
    {{ 'Splines are natural and cubic, with knots at quantiles.' if splines }}
    {% if effects > 1 %}An effect is called clear by Holm's method over all {{ effects | number }} effects.{% endif %}

groups:
  missing: "In no group, because {{ by.phrase }} is missing: {{ rows | rows }}."
  failed: No estimate for {{ by.phrase }} {{ by.named(group) }}{{ ':' if cause else '.' }} {{ cause or '' }}
  note: "{{ groups | join(', ') }}: {{ note }}"
  method: >-
    Groups are compared pair by pair with Welch's t test, allowing for clusters that they share. The p-value of no
    difference is the smallest of these after Šidák's adjustment for the number of pairs.
  same_x: >-
    Each group's slope is averaged over the same values of x: those of all the rows in the range that the groups share.
    Groups that lie at different places on one curve therefore do not differ.

quantiles:
  constant: "{{ y.label }} is constant: every row has the same value."
  method: >-
    The quantile at p is the smallest value that at least a share p of the rows do not exceed (R's type 1). Its interval
    runs between order statistics chosen by the binomial law; with clusters or serial data, on the number of independent
    rows that would be as precise. The standard error is read from the interval's width.

shares:
  method: >-
    Intervals for probabilities are Clopper and Pearson's; with clusters or serial data, on the number of independent
    rows that would be as precise.
  test: >-
    In each category, groups are compared all together by Pearson's chi-squared and pair by pair, allowing for the number
    of comparisons.

privacy:
  withheld: withheld
  statement: >-
    For privacy, this report shows no single row and no group of fewer than {{ fewest }} rows. Counts are rounded to the
    nearest {{ fewest }}, and other figures so coarsely that no row can be worked out from them.
  left_out: For privacy, whatever shows single rows or rests on fewer than {{ fewest }} is left out.
  bars: "{{ reading }} For privacy, bars of fewer than {{ fewest }} rows are left out."
  pooled: For privacy, values of {{ by.phrase }} with fewer than {{ fewest }} rows are merged.
  strays: For privacy, a few rows are left out of every analysis, because their groups hold fewer than {{ fewest }} even together.
  unusual: A data check found something unusual in a few rows, too few to describe here.
  too_few:
    heading: Too few rows to say
    text: The answer would rest on fewer than {{ fewest }} rows, so privacy withholds it.
