# Pieces that other sentences are made of. docs/themes.md lists the filters.
count: "{{ 'fewer than ' if count.fewer }}{{ count.number | number }}"
rows: "{{ count }} row{{ 's' if count != '1' }}"
points: "{{ number }} percentage point{{ 's' if number != '1' }}"
list: >-
  {% set items = items[:most - 1] + [(items | length - most + 1) ~ ' more'] if most and items | length > most else items %}
  {{- items[:-1] | join(', ') }}{{ ' and ' if items | length > 1 }}{{ items[-1:] | join }}

calendar:
  month: >-
    {{ 'January February March April May June July August September October November December'.split()[day.month - 1]
    [:3 if short else none] }}
  weekday: "{{ 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split()[day.weekday()] }}"
  date: "{{ day.day }} {{ say('calendar.month', day=day, short=short) }} {{ day.year if year }}"
  moment: "{{ time | date(short=true) }} {{ '%02d:%02d' % (time.hour, time.minute) if clock }}"
  period: >-
    {% if period[0] != period[1] %}{{ period[0] | date(year=period[0].year != period[1].year) }} to{% endif %}
    {{ period[1] | date }}

# `r` is a reading: an estimate that can write its own numbers, rounded and with their unit.
estimate:
  range: >-
    {% if r.limits %}({{ confidence }} range {{ r.write(r.limits[0], signed=signed, brief=true) }} to
    {{ r.write(r.limits[1], signed=signed, brief=true) }}){% endif %}
  directed: "{{ r.write(number | abs, brief=brief) }} {{ 'lower' if number < 0 else 'higher' }}"
  # The range that follows words which have already given the sign.
  unsigned_range: >-
    {% if r.excludes_zero %}{% set low, high = r.limits | map('abs') | sort %}
    ({{ confidence }} range {{ r.write(low, brief=true) }} to {{ r.write(high, brief=true) }})
    {% elif r.limits %}({{ confidence }} range {{ say('estimate.directed', r=r, number=r.limits[0], brief=true) }} to
    {{ say('estimate.directed', r=r, number=r.limits[1], brief=true) }}){% endif %}
  whole: "{{ r.value(signed=signed) }} {{ say('estimate.range', r=r, signed=signed) }}"

quotation:
  undefined: not available
  part: >-
    {% set r = shown | reading %}
    {{ say('estimate.whole', r=r, signed=false) if not part else r.value() if part == 'value' else r.write(r.estimate[part]) }}

step:
  short: "+{{ step.count | number | amount(step.unit, difference=step.size == step.count) }}"
  # To follow "each".
  each: >-
    {% if x.log %}{{ step.count | number }}% increase in {{ x.phrase }}
    {% elif x.type == 'date' %}passing {{ step.unit }}
    {% elif x.unit is not counted %}increase of {{ step.count | number | amount(x.unit, difference=true) }} in {{ x.phrase }}
    {% elif x | extra is none %}increase of {{ step.count | number }} in {{ x.phrase }}
    {% else %}extra {{ (step.count | number | amount(x.unit)).removeprefix('1 ') }} {{ 'of ' ~ x | extra if x | extra }}
    {% endif %}
  width: >-
    {% if x.log %}a {{ (2.718281828 ** width - 1) | percent }} range of {{ x.phrase }}
    {% else %}{% set unit = 'day' if x.type == 'date' else x.unit %}
    {{ width | number(6) | amount(unit or 'unit', difference=true) }} {{ 'of ' ~ x.phrase if not unit }}{% endif %}

term:
  intercept: Intercept
  level: "{{ x.label }}: {{ x.named(level) }}"
  spline: "{{ x.label }}{{ ' (log)' if x.log }}, spline {{ place }}"
  power: >-
    {{ x.label }} {{ '(log)' if x.log }}
    {{ ['', 'squared', 'cubed'][place - 1] if place < 4 else 'to the power ' ~ place }}

table:
  rows: Rows
  all_rows: All rows
  fit: Fit
  estimate: Estimate
  unit: "{{ '(' ~ y.unit | plural ~ ')' if y.unit }}"
  column: "{{ y.label }} {{ say('table.unit', y=y) }}"

chart:
  axis: >-
    {% set unit = variable.unit and variable.unit | plural %}
    {% set said = unit is counted and unit == variable.label.split(' ')[0] | lower | plural %}
    {% set share = variable.event is not none and ('rate' if variable.event is yes else 'share ' ~ variable.named(variable.event)) %}
    {% set notes = [not said and unit, share, variable.log and 'log scale'] | select | join(', ') %}
    {{ variable.label }} {{ '(' ~ notes ~ ')' if notes }}
  description: >-
    {{ title ~ ':' if title }} {% for name, ticks in sides %}{{ name }}
    {% if ticks | length > 1 %}from {{ ticks[0] }} to {{ ticks[-1] }}{% endif %}{{ ', against' if loop.first }} {% endfor %}.
  remarks: >-
    {% if rows %}{{ 'Darker grey means more rows.' if crowded else 'Grey dots are single rows.' }}{% endif %}
    {% if off %}{{ off | number }} {{ 'point lies' if off == 1 else 'points lie' }} off
    {{ 'the chart' if panels == 1 else 'the panels, in all' }}.{% endif %}
  key: Key
  millions: M
  billions: B
