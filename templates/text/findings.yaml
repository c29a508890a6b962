# Each finding is worded as an association, and names a direction only when the analysis calls it clear.
effect:
  label: >-
    {% if level is none %}{{ x.label }} {{ say('step.short', step=step) }}{{ ', on average' if averaged }}
    {% else %}{{ x.label }}: {{ level }} against {{ reference }}{% endif %}
  name: >-
    {{ y.label | opening }}
    {%- if level is none %} for each {{ say('step.each', x=x, step=step) }}
    {%- else %}, {{ x.phrase }} {{ level }} against {{ reference }}{% endif %}{{ ', like for like' if controls }}
  adjusted: Like for like
  raw: Raw
  difference: Difference in {{ y.phrase }}
  difference_with_unit: "Difference in {{ y.phrase }} {{ say('table.unit', y=y) if not y.log }}"
  # A fit of logs, transformed back, is nearer the median than the mean.
  outcome: "{{ 'typical' if y.log }} {{ y.phrase }}"
  along: "{{ 'over time' if x.type == 'date' else 'with ' ~ x.phrase }}"
  where: where {{ x.phrase }} {{ x | verb('is') }} {{ level }} rather than {{ reference }}
  allowing: "{% if controls %}allowing for {{ controls | map(attribute='phrase') | listed(5) }},{% endif %}"
  without: >-
    {% set r = raw and raw | reading %}{% if r and r.number is not none %}Raw, without that allowance,
    {{ 'it is ' ~ say('estimate.directed', r=r, number=r.number, brief=false) if r.excludes_zero else 'there is no clear difference' }}
    {{ say('estimate.unsigned_range', r=r) }}.{% endif %}
  fits: >-
    {% if r.excludes_zero %}the estimated difference in {{ y.phrase }} is {{ say('estimate.whole', r=r, signed=true) }},
    which could be chance among all the comparisons made
    {% else %}anything from {{ r.write(r.limits[0] | abs) }} lower to {{ r.write(r.limits[1]) }} higher {{ y.phrase }}
    fits the data{% endif %}
  # Where a leg of the curve lies. A claim holds only where the band supports it, so a broken leg is not told as whole.
  extent: >-
    {% set size = [leg.extent / 10, leg.end - leg.start] | min %}
    {{ '' if leg.share == 1 or whole else 'most of the way' if leg.share > 0.5 else 'in places' }}
    {% if leg.first and leg.last %}{{ 'throughout' if leg.share == 1 or whole }}
    {% elif leg.first %}up to about {{ leg.end | about(x, size) }}
    {% elif leg.last %}after about {{ leg.start | about(x, size) }}
    {% else %}from about {{ leg.start | about(x, size, brief=true) }} to {{ leg.end | about(x, size) }}{% endif %}
  # With a `y`, the verbs agree with it and the first names x.
  course: >-
    {% for leg in legs[:4 if legs | length <= 4 else 2] %}{% set verb = 'rises' if leg.rises else 'falls' %}
    {{- '' if loop.first else ' and ' if loop.last else ', ' }}{{ y | verb(verb) if y else verb }}
    {%- if legs | length <= 4 %} {{ 'with ' ~ x.phrase if y and loop.first and x.type != 'date' }}
    {{ say('effect.extent', leg=leg, x=x, whole=false) }}{% endif %}{% endfor %}
    {%- if legs | length > 4 %} {{ say('effect.along', x=x) }} by turns, changing direction {{ legs | length - 1 }} times{% endif %}
    {%- if not (legs[0].first and legs[-1].last) %}; elsewhere, the data cannot tell
    {%- elif legs | length > 1 or legs[0].share < 1 %}; in between, the data cannot tell{% endif %}

curve:
  rises: &slope
    heading: >-
      {{ 'like for like,' if controls }} {{ y.phrase }} {{ y | verb('rises' if effect.estimate.estimate > 0 else 'falls') }}
      {{ say('effect.along', x=x) }}
      {%- if legs and legs[0].share >= 0.5 and legs[0].end - legs[0].start < legs[0].extent / 2 %}, most clearly
      {{ say('effect.extent', leg=legs[0], x=x, whole=true) }}{% endif %}
    text: >-
      {% set r = effect | reading %}{{ say('effect.allowing', controls=controls) }}
      each {{ say('step.each', x=x, step=step) }} goes with
      {% if r.unit and not r.unit.startswith('per ') %}
      {{ say('estimate.directed', r=r, number=r.number, brief=false) }} {{ say('effect.outcome', y=y) }}
      {% else %}{{ 'an increase' if r.number > 0 else 'a decrease' }} of {{ r.write(r.number | abs) }} in {{ y.phrase }}{% endif %}
      {{ 'on average' if averaged }} {{ say('estimate.unsigned_range', r=r) }}. {{ say('effect.without', raw=raw) }}
      {% if legs and legs[0].share >= 0.5 and not (legs[0].first and legs[0].last and legs[0].share == 1) %}
      The curve {{ say('effect.course', legs=legs, x=x, y=none) }}.{% endif %}
  falls: *slope
  turns:
    heading: >-
      {% set first, second = ('rises', 'falls') if legs[0].rises else ('falls', 'rises') %}
      {{ 'like for like,' if controls }} {{ y.phrase }} {{ y | verb(first) }}
      {{- ', then ' ~ y | verb(second) ~ ',' if legs | length == 2 else ' and ' ~ y | verb(second) }}
      {{ say('effect.along', x=x) }}
    text: &course >-
      {{ say('effect.allowing', controls=controls) }} {{ say('effect.outcome', y=y) }}
      {{ say('effect.course', legs=legs, x=x, y=y) }}.
  partly:
    heading: >-
      {{ 'like for like,' if controls }} {{ y.phrase }} {{ y | verb('rises' if legs[0].rises else 'falls') }}
      {{ say('effect.along', x=x) }} {% if not (legs[0].first and legs[0].last and legs[0].share == 1) %}
      {{ 'for part of the period' if x.type == 'date' else 'over part of the range' }}{% endif %}
    text: *course
  unclear:
    heading: "{{ 'like for like,' if controls }} no clear relationship between {{ y.phrase }} and {{ x.phrase }}"
    text: >-
      {{ say('effect.allowing', controls=controls) }} for each {{ say('step.each', x=x, step=step) }},
      {{ say('effect.fits', r=effect | reading, y=y) }}. {{ say('effect.without', raw=raw) }}
  unknown: &unknown
    heading: No result for {{ y.phrase }} and {{ x.phrase }}
    text: These data are not enough to measure the link between {{ y.phrase }} and {{ x.phrase }}.

level:
  higher: &level
    heading: >-
      {{ 'like for like,' if controls }} {{ y.phrase }} {{ y | verb('is') }}
      {{ 'higher' if effect.estimate.estimate > 0 else 'lower' }} {{ say('effect.where', x=x, level=level, reference=reference) }}
    text: >-
      {% set r = effect | reading %}{{ say('effect.allowing', controls=controls) }} {{ say('effect.outcome', y=y) }}
      {{ y | verb('is') }} {{ say('estimate.directed', r=r, number=r.number, brief=false) }}
      {{ say('estimate.unsigned_range', r=r) }} {{ say('effect.where', x=x, level=level, reference=reference) }}.
      {{ say('effect.without', raw=raw) }}
  lower: *level
  unclear:
    heading: >-
      {{ 'like for like,' if controls }} no clear difference in {{ y.phrase }}
      {{ say('effect.where', x=x, level=level, reference=reference) }}
    text: >-
      {{ say('effect.allowing', controls=controls) }} {{ say('effect.where', x=x, level=level, reference=reference) }},
      {{ say('effect.fits', r=effect | reading, y=y) }}. {{ say('effect.without', raw=raw) }}
  unknown: *unknown

regression:
  exact:
    heading: The model fits {{ y.phrase }} exactly
    text: "{{ y.label }} follows exactly from the predictors, so it was probably calculated from them."
  nothing:
    heading: No comparison to make for {{ y.phrase }}
    text: No predictor has an effect that these rows can measure. The coefficients are in the appendix.

distribution:
  name: Typical {{ y.phrase }}
  typical:
    heading: Typical {{ y.phrase }} {{ y | verb('is') }} {{ (median | reading).value() }}
    text: >-
      {% set low = lower | reading(median) %}
      The median, or middle value, of {{ y.phrase }} is {{ say('estimate.whole', r=median | reading, signed=false) }}.
      The middle half of the values lie between {{ low.write(low.number, brief=true) }} and
      {{ (upper | reading(median)).value() }}.
  commonest:
    heading: >-
      {% if sure %}{{ y.label }} is most often {{ level }}{% else %}No value of {{ y.phrase }} is clearly the most common{% endif %}
    text: >-
      {% set r = share | reading %}
      {{ y.label }} is {{ level }} in {{ r.value() }} of rows {{ say('estimate.range', r=r, signed=false) }}.

# Groups are compared on the effect of `x`, or else on the share of a `level` of y, or else on y's median.
groups:
  subject: >-
    {% if x is none %}{{ y.phrase }}{% elif level is none %}the link between {{ y.phrase }} and {{ x.phrase }}
    {% else %}the gap in {{ y.phrase }} ({{ x.label }}: {{ level }} against {{ reference }}){% endif %}
  one: >-
    {% set r = shown | reading %}{{ r.value(signed=signed) }} for {{ shown.estimate.group }}
    {{ say('estimate.range', r=r, signed=signed) }}
  differ:
    heading: >-
      {{ say('groups.subject', y=y, x=x, level=level, reference=reference) }}
      {{ y | verb('differs') if x is none else 'differs' }} by {{ by.phrase }}
    text: >-
      {% if x is none and level is none %}typical {{ y.phrase }} {{ y | verb('runs') }}
      {% elif x is none %}the share of rows in which {{ y.phrase }} is {{ level }} runs
      {% elif level is none %}the difference in {{ say('effect.outcome', y=y) }} for each {{ say('step.each', x=x, step=step) }} runs
      {% else %}the gap in {{ say('effect.outcome', y=y) }} ({{ x.label }}: {{ level }} against {{ reference }}) runs{% endif %}
      from {{ say('groups.one', shown=lowest, signed=x is not none) }} to {{ say('groups.one', shown=highest, signed=x is not none) }}.
      The groups differ by more than chance would explain.
  alike:
    heading: No clear difference by {{ by.phrase }} in {{ say('groups.subject', y=y, x=x, level=level, reference=reference) }}
    text: >-
      Any difference by {{ by.phrase }} in {{ say('groups.subject', y=y, x=x, level=level, reference=reference) }} could be
      chance, so do not rank the groups.
  same_median:
    heading: "{{ y.label }} differs by {{ by.phrase }}, though not in its median"
    text: The groups share the same median {{ y.phrase }}, but more rows lie above it in some than in others.
  too_few:
    heading: Too few to compare by {{ by.phrase }}
    text: Fewer than two groups of {{ by.phrase }} have enough data{{ ', over the same range,' if x }} to be compared.
