# The report that compares the values of a `for_each`. `outside` holds each one's label, state, value and range.
overview:
  title: "{{ title.replace(place, 'every ' ~ by.phrase) if place in title else title ~ ': every ' ~ by.phrase }}"
  rest: >-
    {% if alerted %}An alert has fired for {{ alerted | listed(6) }}.{% endif %}
    {% if lost %}There is no report for {{ withheld | listed(6) if withheld | length == lost else lost ~ ' of them' }}, since
    {{ 'it was' if lost == 1 else 'they were' }} withheld.{% endif %}
  outside:
    heading: >-
      {% set highs = outside | map(attribute=1) | select('in', ('high', 'very_high')) | list | length %}
      {{ name }}: {{ 'far' if far }} {{ 'higher than' if highs == outside | length else 'from what was' if highs and far
      else 'not as' if highs else 'lower than' }} expected for {{ outside | map('first') | listed(4) }}
    text: >-
      {% for label, state, value, range in outside[:3] %}{{ label }} had {{ value }} ({{ range[0] | lower }}{{ range[1:] }}).
      {% endfor %}{% if not far and by_chance %}Among {{ count }}, about {{ by_chance }} would be outside their range by chance.{% endif %}
      {{ say('overview.rest', alerted=alerted, lost=lost, withheld=withheld) }}
  usual:
    heading: >-
      {% if alerted %}An alert has fired for {{ alerted | listed(4) }}
      {% elif lost %}{{ lost }} of {{ count + lost }} reports {{ 'was' if lost == 1 else 'were' }} withheld
      {% elif judged %}No {{ by.phrase }} was outside its expected range{% else %}The findings for each {{ by.phrase }}{% endif %}
    text: >-
      Each {{ by.phrase }} has a report of its own. {{ say('overview.rest', alerted=(), lost=lost, withheld=withheld) }}
  differ:
    heading: "{{ name }}: the differences by {{ by.phrase }} are real"
    text: >-
      {{ 'On average over recent periods, it' if is_metric else 'It' }} runs from
      {{ (lowest | reading).value(signed=lowest.form.is_difference) }} for {{ lowest.estimate.group }} to
      {{ (highest | reading).value(signed=lowest.form.is_difference) }} for {{ highest.estimate.group }}, which is more than
      chance would explain.
  alike:
    heading: "{{ name }}: no clear difference by {{ by.phrase }}"
    text: "{{ 'Over recent periods, any' if is_metric else 'Any' }} difference could be chance, so do not rank them."
  scorecard: The latest period
  cell: "{{ '▲' if 'high' in state else '▼' if 'low' in state }} {{ value }} {{ '(' ~ range.split(' ', 1)[-1] ~ ')' if range }}"
  caption: The expected range is in brackets. ▲ is above it, and ▼ below.
  findings: "Findings{{ ': ' ~ name if several }}"
  finding: Finding
  withheld: Withheld
  multiples: "{{ name }}, on one scale"
  first_rows: The first {{ shown }} of {{ count | number }}; all follow.
  method: >-
    Values are compared pair by pair, allowing for the number of pairs and of analyses. A metric is compared by each
    value's mean departure from all values in the same period, allowing for serial dependence. Curves are not compared,
    since each is told over its own range.
