# Each finding is worded as an association, and names a direction only when the analysis calls it clear.
outcome:
  name: >-
    {% if y.event is none or 'rate' in y.phrase.split() %}{{ y.phrase }}
    {% elif y.event is yes %}the {{ y.phrase }} rate{% else %}the share with {{ y.phrase }} {{ y.named(y.event) }}{% endif %}
  # A fit of logs, transformed back, is nearer the median than the mean.
  measured: >-
    {% if quantile is not none %}the {{ say('quantiles.name', p=quantile) | lower }} of
    {% elif y.log %}typical{% elif y.event is none and average %}average{% endif %} {{ say('outcome.name', y=y) }}
  does: >-
    {{ say('outcome.measured', y=y, quantile=quantile, average=average) }}
    {{ y | verb(verb) if quantile is none and y.event is none else verb }}

# `start` and `end` are two levels of a category, or two values of a number.
comparison:
  place: "{{ at | about(x, [span / 20, at | abs / 5 or span] | min, brief=brief) }}"
  span: >-
    {% set span = (end - start) | abs %}{{ say('comparison.place', x=x, at=start, span=span, brief=true) }} to
    {{ say('comparison.place', x=x, at=end, span=span, brief=false) }}
  label: >-
    {{ x.label }}: {{ x.named(end) ~ ' against ' ~ x.named(start) if x.type == 'category'
    else say('comparison.span', x=x, start=start, end=end) }}
  where: >-
    {% if x.type == 'category' %}where {{ x.phrase }} {{ x | verb('is') }} {{ x.named(end) }} rather than {{ x.named(start) }}
    {% elif x.type == 'date' %}from {{ say('comparison.span', x=x, start=start, end=end) }}
    {% else %}as {{ x.phrase }} {{ 'goes' if x | verb('is') == 'is' else 'go' }} from
    {{ say('comparison.span', x=x, start=start, end=end) }}{% endif %}
  name: >-
    Difference in {{ say('outcome.name', y=y) }} {{ say('comparison.where', x=x, start=start, end=end) }}
    {{- ', like for like' if allowing }}

slope:
  label: >-
    {% if level is none %}{{ x.label }} {{ say('step.short', step=step) }}{{ ', on average' if averaged }}
    {% else %}{{ x.label }}: {{ x.named(level) }} against {{ x.named(reference) }}{% endif %}
  name: >-
    {{ y.label | opening }}
    {%- if level is none %} for each {{ say('step.each', x=x, step=step) }}
    {%- else %}, {{ x.phrase }} {{ x.named(level) }} against {{ x.named(reference) }}{% endif %}{{ ', like for like' if controls }}

effect:
  adjusted: Like for like
  raw: Raw
  difference: Difference in {{ say('outcome.name', y=y) }}
  difference_with_unit: "{{ say('effect.difference', y=y) }} {{ say('table.unit', y=y) if not y.log }}"
  along: "{{ 'over time' if x.type == 'date' else 'with ' ~ x.phrase }}"
  allowing: "{% if allowing %}allowing for {{ allowing | listed(5) }},{% endif %}"
  size: >-
    {% set r = shown | reading %}{% if shown.form.transform == 'percent' and r.number >= 200 %}
    {{ (1 + r.number / 100) | number(3) }} times as high{% else %}{{ say('estimate.directed', r=r, number=r.number, brief=false) }}{% endif %}
  gap: >-
    {% set r = shown | reading %}{{ say('effect.size', shown=shown) }}
    {% if shown.form.transform == 'percent' and r.number >= 200 and r.limits %}
    ({{ confidence }} range {{ (1 + r.limits[0] / 100) | number(3) }} to {{ (1 + r.limits[1] / 100) | number(3) }})
    {% else %}{{ say('estimate.unsigned_range', r=r) }}{% endif %}
  without: >-
    {% set r = raw and raw | reading %}{% if r and r.number is not none %}Raw, without that allowance,
    {{ 'it is ' ~ say('effect.gap', shown=raw) if r.excludes_zero else 'there is no clear difference' }}.{% endif %}
  fits: >-
    {% if r.excludes_zero %}the estimated difference is {{ say('estimate.whole', r=r, signed=true) }},
    which could be chance among all the comparisons made
    {% else %}{% if r.is_visible %}the best estimate is {{ say('estimate.directed', r=r, number=r.number, brief=false) }}, but{% endif %}
    anything from {{ r.write(r.limits[0] | abs, brief=true) }} lower to {{ r.write(r.limits[1], brief=r.is_visible) }} higher
    fits the data{% endif %}
  zeros: >-
    {% if zeros %}{{ y.label | opening }} {{ y | verb('is') }} zero in {{ zeros[0].estimate.estimate | percent }} of
    {{ row_name }}, and {{ zeros[1].estimate.estimate | number(3) | amount(y.unit) }} on average.{% endif %}

# The curve goes one way between each two `points`, and `moves` are its differences there.
curve:
  points: >-
    {% set span = (points[-1].x - points[0].x) | abs %}
    {% for point in points %}{{ '' if loop.first else ' and ' if loop.last else ', ' }}{{ (point.y | reading(beside=loop.previtem.y if not loop.first else loop.nextitem.y)).value() }}
    {% if x.type == 'date' %}around{% elif loop.first %}where {{ x.phrase }} {{ x | verb('is') }}{% else %}at{% endif %}
    {{ say('comparison.place', x=x, at=point.x, span=span, brief=false) }}{% endfor %}
  flats: >-
    {% set span = (points[-1].x - points[0].x) | abs %}
    {% if flat_before is not none %}It is nearly flat up to about {{ say('comparison.place', x=x, at=flat_before, span=span, brief=false) }}.{% endif %}
    {% if flat_after is not none %}It levels off after about {{ say('comparison.place', x=x, at=flat_after, span=span, brief=false) }}.{% endif %}
  rises: &one_way
    heading: >-
      {{ 'like for like,' if allowing }}
      {{ say('outcome.does', y=y, quantile=quantile, average=false, verb='rises' if (moves[0] | reading).number > 0 else 'falls') }}
      {{ say('effect.along', x=x) }}, from {{ (points[0].y | reading(beside=points[1].y)).value() }} to
      {{ (points[1].y | reading(beside=points[0].y)).value() }}
    text: >-
      {{ say('effect.allowing', allowing=allowing) }} {{ say('outcome.does', y=y, quantile=quantile, average=true, verb='is') }}
      {{ say('curve.points', x=x, points=points) }}, which is {{ say('effect.gap', shown=moves[0]) }}.
      {% if x.log and y.log %}{% set each = 1.1 ** (moves[0].estimate.estimate / apart) - 1 %}
      On average that is {{ (100 * each | abs) | number(2) }}% {{ 'higher' if each > 0 else 'lower' }} for each 10% more.{% endif %}
      {{ say('curve.flats', x=x, points=points, flat_before=flat_before, flat_after=flat_after) }}
      {{ say('effect.without', raw=raw) }}
      {{ 'The average goes the other way, since the spread changes too.' if against_mean }}
      {{ say('effect.zeros', y=y, zeros=zeros) }}
  falls: *one_way
  turns:
    heading: >-
      {% set first, second = ('rises', 'falls') if (moves[0] | reading).number > 0 else ('falls', 'rises') %}
      {{ 'like for like,' if allowing }} {{ say('outcome.does', y=y, quantile=quantile, average=false, verb=first) }}
      {{- ', then' if moves | length == 2 else ' and' }} {{ y | verb(second) if quantile is none and y.event is none else second }}
      {{- ',' if moves | length == 2 }} {{ say('effect.along', x=x) }}
      {%- if moves | length == 2 %}: {{ 'highest' if first == 'rises' else 'lowest' }} near
      {{ say('comparison.place', x=x, at=points[1].x, span=(points[2].x - points[0].x) * 2, brief=false) }}{% endif %}
    text: >-
      {{ say('effect.allowing', allowing=allowing) }} {{ say('outcome.does', y=y, quantile=quantile, average=true, verb='is') }}
      {{ say('curve.points', x=x, points=points[:5]) }}.
      {% if moves | length == 2 %}That is first {{ say('effect.gap', shown=moves[0]) }}, then {{ say('effect.gap', shown=moves[1]) }}.
      {% else %}It changes direction {{ moves | length - 1 }} times, each by more than chance would explain.{% endif %}
      {{ say('curve.flats', x=x, points=points, flat_before=flat_before, flat_after=flat_after) }}
      {{ say('effect.zeros', y=y, zeros=zeros) }}
  unclear:
    heading: >-
      {{ 'like for like,' if allowing }} {{ 'only weak signs of a' if (main | reading).excludes_zero else 'no clear' }}
      {{ 'trend in' if x.type == 'date' else 'relationship between' }}
      {{ say('outcome.measured', y=y, quantile=quantile, average=false) }} {{ 'and ' ~ x.phrase if x.type != 'date' }}
    text: &no_claim >-
      {{ say('effect.allowing', allowing=allowing) }} {{ say('comparison.where', x=x, start=start, end=end) }},
      {{ say('effect.fits', r=main | reading) }}. {{ say('effect.without', raw=raw) }} {{ say('effect.zeros', y=y, zeros=zeros) }}
  flat:
    heading: >-
      {{ 'like for like,' if allowing }} {{ say('outcome.does', y=y, quantile=quantile, average=false, verb='is') }} flat
      {{ 'over time' if x.type == 'date' else 'across ' ~ x.phrase }}
    text: *no_claim
  too_few:
    heading: These data cannot tell how {{ say('outcome.does', y=y, quantile=quantile, average=false, verb='moves') }} {{ say('effect.along', x=x) }}
    text: *no_claim
  unknown: &unknown
    heading: No result for {{ y.phrase }} and {{ x.phrase }}
    text: These data are not enough to measure the link between {{ y.phrase }} and {{ x.phrase }}.

level:
  rises: &level
    heading: >-
      {{ 'like for like,' if allowing }}
      {{ say('outcome.does', y=y, quantile=none, average=false, verb='is') }}
      {{ say('effect.size', shown=main) }} {{ say('comparison.where', x=x, start=start, end=end) }}
    text: >-
      {{ say('effect.allowing', allowing=allowing) }} {{ say('outcome.does', y=y, quantile=none, average=true, verb='is') }}
      {{ (points[1].y | reading(beside=points[0].y)).value() }} for {{ x.named(end) }} and
      {{ (points[0].y | reading(beside=points[1].y)).value() }} for {{ x.named(start) }}: {{ say('effect.gap', shown=main) }}. {{ say('effect.without', raw=raw) }}
  falls: *level
  unclear:
    heading: >-
      {% set r = main | reading %}{{ 'like for like,' if allowing }} the gap in {{ say('outcome.name', y=y) }} for
      {{ x.named(end) }} against {{ x.named(start) }} ({{ x.phrase }}) is not clear
      {%- if not r.excludes_zero %}: it could be {{ r.write(r.limits[0] | abs, brief=true) }} lower or
      {{ r.write(r.limits[1]) }} higher{% endif %}
    text: *no_claim
  unknown: *unknown

regression:
  exact:
    heading: The model fits {{ y.phrase }} exactly
    text: "{{ y.label }} follows exactly from the predictors, so it was probably calculated from them."
  nothing:
    heading: No comparison to make for {{ y.phrase }}
    text: No predictor has an effect that these rows can measure. The coefficients are in the appendix.

importance:
  most:
    heading: >-
      {% if sure %}{{ ranked[0][0].phrase }} {{ ranked[0][0] | verb('matters') }}
      {% else %}{{ ranked[0][0].phrase }} and {{ ranked[1][0].phrase }} matter{% endif %} most for {{ say('outcome.name', y=y) }}
      {%- if ranked | length > 2 and ranked[-1][1].estimate.estimate < ranked[0][1].estimate.estimate / 5 %}, far more than {{ ranked[-1][0].phrase }}{% endif %}
    text: >-
      By itself, {% for x, share in ranked[:4] %}{{ '' if loop.first else ' and ' if loop.last else ', ' }}{{ x.phrase }}
      {{ x | verb('accounts') ~ ' for' if loop.first }} {{ share.estimate.estimate | percent if share.estimate.estimate >= 0.005 else 'under 1%' }}
      {{- ' of the differences in ' ~ y.phrase if loop.first }}{% endfor %}. The rest is shared between factors, or unexplained.
      {{ 'The order of the first two may be chance.' if not sure }}

case:
  worth:
    heading: "{{ name }}: expect {{ say('outcome.name', y=y) }} to be about {{ (mean | reading).value() }}"
    text: >-
      For such cases, {{ say('outcome.does', y=y, quantile=none, average=true, verb='is') }}
      {{ say('estimate.whole', r=mean | reading, signed=false) }}.
      {% if one and (one | reading).limits %}{% set r = one | reading %}A single one will fall between
      {{ r.write(r.limits[0], brief=true) }} and {{ r.write(r.limits[1]) }}, {{ confidence }} of the time.{% endif %}
      {% if averaged %}This takes the usual mix of {{ averaged | map(attribute='phrase') | listed(5) }}.{% endif %}
  outside:
    heading: "{{ name }}: no estimate of {{ y.phrase }}"
    text: >-
      {% if x %}Its {{ x.phrase }} {{ x | verb('lies') }} outside the data{% else %}Nothing in the data combines such values
      {%- endif %}, so any figure would be a guess.

distribution:
  name: Typical {{ y.phrase }}
  share: "{{ say('outcome.name', y=y) | opening }}"
  typical:
    heading: Typical {{ y.phrase }} {{ y | verb('is') }} {{ (median | reading).value() }}
    text: >-
      {% set low = lower | reading(median) %}
      The median, or middle value, of {{ y.phrase }} is {{ say('estimate.whole', r=median | reading, signed=false) }}.
      The middle half of the values lie between {{ low.write(low.number, brief=true) }} and
      {{ (upper | reading(median)).value() }}.
  # Where the spec lists its own quantiles, the furthest out is the answer.
  tail:
    heading: >-
      In {{ p | percent }} of {{ row_name }}, {{ y.phrase }} {{ y | verb('is') }} {{ (tail | reading).value() }} or less
    text: >-
      The {{ say('quantiles.name', p=p) | lower }} of {{ y.phrase }} is {{ say('estimate.whole', r=tail | reading, signed=false) }}.
      The median, or middle value, is {{ (median | reading).value() }}.
  zeros:
    heading: "{{ y.label }} {{ y | verb('is') }} zero in {{ (share | reading).value() }} of {{ row_name }}"
    text: >-
      The share of zeros is {{ say('estimate.whole', r=share | reading, signed=false) }}. Over all {{ row_name }}, the average
      is {{ say('estimate.whole', r=mean | reading, signed=false) }}.
  rate:
    heading: "{{ say('outcome.name', y=y) }} is {{ (share | reading).value() }}"
    text: &share >-
      {% set r = share | reading %}
      {{ y.label }} is {{ level }} in {{ r.value() }} of {{ row_name }} {{ say('estimate.range', r=r, signed=false) }}.
  beyond:
    heading: "{{ y.label }} {{ y | verb('is') }} {{ level }} in {{ (share | reading).value() }} of {{ row_name }}"
    text: That share is {{ say('estimate.whole', r=share | reading, signed=false) }}.
  commonest:
    heading: >-
      {% if sure %}{{ y.label }} is most often {{ level }}, in {{ (share | reading).value() }} of {{ row_name }}
      {% else %}No value of {{ y.phrase }} is clearly the most common{% endif %}
    text: *share

# Groups are compared on a comparison along `x`, or else on the share of the level `end` of y, or else on y's median.
groups:
  subject: >-
    {% if x is none %}{{ say('outcome.name', y=y) }}{% elif x.type != 'category' %}the link between {{ y.phrase }} and {{ x.phrase }}
    {% else %}the gap in {{ y.phrase }} ({{ say('comparison.label', x=x, start=start, end=end) }}){% endif %}
  one: >-
    {% set r = shown | reading %}{{ r.value(signed=signed) }} for {{ by.named(shown.estimate.group) }}
    {{ say('estimate.range', r=r, signed=signed) }}
  differ:
    heading: >-
      {{ say('groups.subject', y=y, x=x, start=start, end=end) }}
      {{ y | verb('differs') if x is none and y.event is none else 'differs' }} by {{ by.phrase }}
      {%- if x is none and (end is none or y.event is not none) %}, from {{ (lowest | reading).value() }} to {{ (highest | reading).value() }}{% endif %}
    text: >-
      {% if x is none and end is none %}typical {{ y.phrase }} {{ y | verb('runs') }}
      {% elif x is none %}the share of {{ row_name }} in which {{ y.phrase }} is {{ end }} runs
      {% else %}{{ say('comparison.where', x=x, start=start, end=end) }}, the difference in
      {{ say('outcome.measured', y=y, quantile=none, average=false) }} runs{% endif %}
      from {{ say('groups.one', by=by, shown=lowest, signed=x is not none) }} to
      {{ say('groups.one', by=by, shown=highest, signed=x is not none) }}. The groups differ by more than chance would explain.
  spread:
    heading: "{{ say('outcome.name', y=y) }} {{ y | verb('differs') if y.event is none else 'differs' }} by {{ by.phrase }}"
    text: >-
      The share of {{ row_name }} in which {{ y.phrase }} is {{ end }} varies with {{ by.phrase }} by more than chance would
      explain. The groups are too small to say which is highest or lowest.
  alike:
    heading: No clear difference by {{ by.phrase }} in {{ say('groups.subject', y=y, x=x, start=start, end=end) }}
    text: >-
      Any difference by {{ by.phrase }} in {{ say('groups.subject', y=y, x=x, start=start, end=end) }} could be
      chance, so do not rank the groups. {% if few %}The estimates are {% for shown in few %}
      {{- '' if loop.first else ' and ' if loop.last else ', ' }}{{ say('groups.one', by=by, shown=shown, signed=x is not none) }}{% endfor %}.{% endif %}
  same_median:
    heading: "{{ y.label }} differs by {{ by.phrase }}, though not in its median"
    text: The groups share the same median {{ y.phrase }}, but more {{ row_name }} lie above it in some than in others.
  too_few:
    heading: Too few to compare by {{ by.phrase }}
    text: Fewer than two groups of {{ by.phrase }} have enough data{{ ', over the same range,' if x }} to be compared.
