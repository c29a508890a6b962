# A metric's `value` is rounded as finely as its expected `range` warrants.
metric:
  name: >-
    {% if y is none %}{{ row_name }}{% elif statistic == 'count' %}{{ row_name }} with {{ y.phrase }}
    {% elif statistic == 'distinct' %}distinct {{ y.phrase }}{% elif per %}{{ y.phrase }} per {{ per.phrase }}
    {% elif y.event is not none %}{{ y.phrase }}{{ ' ' ~ y.named(y.event) if y.event is not yes }}
    {% elif statistic == 'sum' %}{{ y.phrase }}{% elif statistic == 'mean' %}average {{ y.phrase }}
    {% elif statistic == 'median' %}median {{ y.phrase }}
    {% elif statistic in ('p75', 'p80', 'p90', 'p95', 'p99') %}{{ y.phrase }} that 1 in {{ 100 // (100 - statistic[1:] | int) }} exceeded
    {% else %}{{ y.phrase }} ({{ statistic[1:] }}% point){% endif %}
  label: "{{ say(name) | opening }}"
  periods: {day: Day, week: Week, month: Month}
  when: >-
    {% if period == 'month' %}{{ say('calendar.month', day=day, short=false) }} {{ day.year }}
    {% elif period == 'week' %}the week of {{ day | date(year=not today or (today - day).days > 180) }}
    {% else %}{{ say('calendar.weekday', day=day) }} {{ day | date(year=not today or (today - day).days > 180) }}{% endif %}
  at: "{{ 'on' if period == 'day' else 'in' }} {{ say('metric.when', day=day, period=period) }}"
  before: "the {{ say('calendar.weekday', day=day) if period == 'day' else period }} before"
  limits: >-
    {% if range %}{% set r = range | reading %}
    {% if r.limits[1] - r.limits[0] < 1e-7 * ((r.number | abs) or 1) %}{{ (r.limits[0] if r.is_whole else r.number) | round(9) | number(6) | amount(range.form.unit) }}
    {%- else %}{{ r.write(r.limits[0], brief=true) }} to {{ r.write(r.limits[1]) }}{% endif %}{% endif %}
  tile:
    value: "{{ (value | reading(range)).value_beside(range and range | reading) if value }}"
    range: "{{ 'Expected ' ~ say('metric.limits', range=range) if range }}"
  states: {unknown: Too early to judge, normal: Normal, high: High, low: Low, very_high: Very high, very_low: Very low}
  fact: >-
    {{ name }}{% if y is none or y.event is not none or statistic in ('count', 'distinct') %}:{% else %} {{ 'was' if per or y | verb('is') == 'is' else 'were' }}{% endif %}
    {{ say('metric.tile.value', value=value, range=range) }} {{ 'of ' ~ row_name if is_rate }} {{ say('metric.at', day=day, period=period) }}
  moved: >-
    {% set r = (change | reading).rough %}
    {{ say('estimate.directed', r=r, number=r.number, brief=false) ~ ' than' if (change | reading(range)).is_visible else 'about the same as' }}
  context: >-
    {% if previous %}The figure is
    {{ say('metric.moved', change=previous, range=range) }} {{ say('metric.before', day=day, period=period) }}
    {%- if last_year and not holiday %}, and {{ say('metric.moved', change=last_year, range=range) }} a year earlier{% endif %}.{% endif %}
    {% if extreme %}It is the {{ extreme }} since {{ 'records began in ' ~ say('metric.when', day=first, period='month') if not since
    else say('metric.when', day=since, period='month') if period == 'month' else since | date(year=since.year != day.year) }}.{% endif %}
    {% if target is not none %}{% set now = value.estimate.estimate %}
    {% set aim = (target * 100) | number(6) ~ '%' if is_rate else target | number(6) | amount(value.form.unit) %}
    It {{ 'equals' if now == target else ('is above' if now > target else 'is below') if not good
    else 'meets' if (now > target) == (good == 'up') else 'misses' }} the target of {{ aim }}.{% endif %}
    {{ say('metric.so_far', so_far=so_far, lagging=lagging, range=range, period=period) }}
  so_far: >-
    {% if so_far %}{{ say('metric.when', day=lagging, period=period) | opening if lagging
    else 'Today' if period == 'day' else 'This ' ~ period }} so far: {{ say('metric.tile.value', value=so_far, range=range if so_far.form.is_percent else none) }}.{% endif %}
  normal:
    heading: &fact_and_state >-
      {{ say('metric.fact', name=name, y=y, per=per, statistic=statistic, value=value, range=range, is_rate=is_rate, day=day, period=period) }}
      {{- {'unknown': '', 'normal': ', as expected', 'high': ', higher than expected', 'low': ', lower than expected',
      'very_high': ', far higher than expected', 'very_low': ', far lower than expected'}[state] }}
      {{ 'for ' ~ holiday if holiday and state != 'unknown' }}
    text: &against_range >-
      {% if state == 'unknown' %}There are too few earlier {{ period }}s to say what is normal.
      {% else %}We expected {{ say('metric.limits', range=range) }}{{ ', a wide range because of ' ~ event if event }}.
      {{ 'The miss is worth watching, but within what chance can do.' if state in ('high', 'low') }}{% endif %}
      {{ say('metric.context', previous=previous, last_year=last_year, range=range, day=day, period=period, extreme=extreme,
      since=since, first=first, target=target, value=value, is_rate=is_rate, good=good, so_far=so_far, lagging=lagging, holiday=holiday) }}
  outside: {heading: *fact_and_state, text: *against_range}
  exceptional: {heading: *fact_and_state, text: *against_range}
  unknown: {heading: *fact_and_state, text: *against_range}
  shift:
    heading: >-
      {{ name }}: a lasting {{ 'rise' if levels[1].estimate.estimate > levels[0].estimate.estimate else 'fall' }} since
      {{ say('metric.when', day=start, period=period) }}, from about {{ (levels[0] | reading(range)).value() }} to
      {{ (levels[1] | reading(range)).value() }}
    text: >-
      Those are typical levels, allowing for the calendar. {{ say('metric.fact', name=name, y=y, per=per, statistic=statistic, value=value, range=range,
      is_rate=is_rate, day=day, period=period) | opening }}. From now on, the new level counts as normal.
      {{ say('metric.so_far', so_far=so_far, lagging=lagging, range=range, period=period) }}
  none:
    heading: "{{ name }}: no {{ period }} is finished yet"
    text: "Only finished {{ period }}s are judged. {{ say('metric.so_far', so_far=so_far, lagging=lagging, range=none, period=period) }}"
  trend:
    heading: "{{ name }}: the underlying trend is {{ direction }}"
    text: >-
      Allowing for the calendar, the level is {{ say('effect.gap', shown=trend) }} than it was
      {{ say('metric.at', day=start, period=period) }}{{ ' ' ~ start.year if dated and period != 'month' }}.
  no_trend:
    heading: "{{ name }}: no clear underlying trend"
    text: >-
      Since {{ say('metric.when', day=start, period=period) }}{{ ' ' ~ start.year if dated and period != 'month' }},
      allowing for the calendar, {{ say('effect.fits', r=trend | reading) }}.
  groups:
    title: "{{ say(name) | opening }}, by {{ by.phrase }}"
    far:
      heading: "{{ name }}: far from expected for {{ far | map('first') | listed(4) }}"
      text: >-
        {% for group, state, value, range in far[:3] %}{{ group }} had {{ say('metric.tile.value', value=value, range=range) }}
        {{ say('metric.at', day=day, period=period) if loop.first }}, against an expected {{ say('metric.limits', range=range) }}.
        {% endfor %}
    usual:
      heading: "{{ name }}: no {{ by.phrase }} was far from expected"
      text: Each {{ by.phrase }} is judged against its own past.
  chart:
    title: "{{ say(name) | opening }}, by {{ period }}"
    reading: The shading is the range expected from earlier {{ period }}s alone, which holds {{ confidence }} of them.
  expected: Expected
  outside_range: Outside the range
  target: Target
  verdict: Verdict
  recent: The latest {{ period }}s
  holes: >-
    There are no {{ row_name }} for {{ count }} {{ period }}{{ 's' if count > 1 }} that should have had some, which
    {{ 'are' if count > 1 else 'is' }} left out rather than counted as zero
    ({{ 'the latest: ' if count > 5 }}{{ days | map('date') | listed }}).
  method: >-
    Each {{ period }}'s expected value comes from earlier ones alone, by robust Kalman filters for the level, trend and
    calendar{{ ', with the holidays of ' ~ holidays if holidays }}. Its range comes from the filters' own past errors. A
    {{ period }} is exceptional at about 1.7 times as far out, and a shift is lasting when the mean of the last 4 to 10
    {{ period }}s has moved far more than it has before.

why:
  change: >-
    {% set r = (change | reading).rough %}the {{ 'rise' if r.number > 0 else 'fall' }} of
    {{ r.write(r.number | abs) }} from {{ say('metric.before', day=day, period=period) }}
  split: >-
    {% if parts | map('reading', range) | selectattr('is_visible') | rejectattr('estimate.quantity', 'eq', 'rate') | list and statistic != 'count' %}Of the whole change, {% for part in parts if (part | reading(range)).is_visible %}
    {{- '' if loop.first else ' and ' if loop.last else ', ' }}{{ (part | reading).rough.value(signed=true) }}
    {{ 'came' if loop.first }} from {{ {'volume': 'the number of ' ~ row_name, 'mix': 'the mix of ' ~ by.phrase,
    'rate': 'changes within each ' ~ by.phrase}[part.estimate.quantity] }}{% endfor %}.{% endif %}
  group:
    heading: >-
      {% set way = 'rise' if change.estimate.estimate > 0 else 'fall' %}{{ by.named(group) }} ({{ by.phrase }})
      {% if share is none %}moved most in the {{ way }}{% else %}made {{ 'all' if share >= 1 else
      'most' if share > 0.5 else 'half' if share == 0.5 else 'more than its share' }} of the {{ way }}{% endif %} in {{ name }}
    text: >-
      {% set r = (part | reading).rough %}{{ by.named(group) }}
      {% if before.estimate.estimate is not none and after.estimate.estimate is not none %}went from
      {{ (before | reading(beside=after)).value() }} to {{ (after | reading(beside=before)).value() }}, and{% endif %}
      {% if share is none %}moved unlike the rest in{% else %}made {{ r.write(r.number | abs) }} {{ 'against' if share > 1 else 'of' }}{% endif %}
      {{ say('why.change', change=change, range=range, day=day, period=period) }}.
      {{ say('why.split', parts=parts, statistic=statistic, range=range, by=by) }}
  reversed:
    heading: >-
      {% set rose = change.estimate.estimate > 0 %}{{ name }} {{ 'rose' if rose else 'fell' }} overall, but
      {{ 'fell' if rose else 'rose' }} in every {{ by.phrase }}
    text: >-
      A change in the mix of {{ by.phrase }} accounts for {{ say('why.change', change=change, range=range, day=day, period=period) }}.
      {{ say('why.split', parts=parts, statistic=statistic, range=range, by=by) }}
  everywhere:
    heading: The {{ 'rise' if change.estimate.estimate > 0 else 'fall' }} in {{ name }} was across the board
    text: &no_group >-
      No single {{ drivers[:-1] | map(attribute='phrase') | join(', ') }}{{ ' or ' if drivers[1:] }}{{ drivers[-1].phrase }} stands out
      {%- if change.estimate.estimate %} in {{ say('why.change', change=change, range=range, day=day, period=period) }}.
      {{ say('why.split', parts=parts, statistic=statistic, range=range, by=by) }}{% else %}.{% endif %}
  none:
    heading: "{{ name }}: no group stands out"
    text: *no_group
  title: Change in {{ name }} from {{ say('metric.before', day=day, period=period) }}, by {{ by.phrase }}
  part: "{{ 'Part of the change' if adds_up else 'Own change' }}"
  before: Before
  after: Latest
  shown: "{% if shown < count %}These are {{ shown }} of {{ count | number }} groups.{% endif %}"
  driver: Split by
  volume: Volume
  mix: Mix
  rate: Rate
  parts:
    title: The change in {{ name }}, split three ways
    caption: >-
      Volume is having more or fewer {{ row_name }}, mix is their moving between groups, and rate is change within groups.
      Each line adds up to the whole change.
  method: >-
    Changes are split by Kitagawa's method. A group is named when what it made beyond its share is unlike its own earlier
    changes, allowing for the number of groups examined.
