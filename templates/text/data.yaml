# What the checks on the data found, and what became of the rows.
check:
  values: Every number and date that the report uses could be read.
  ids: No id is repeated.
  ranges: "Every value is within its stated range: {{ labels | listed(6) }}."
  unique: No two rows have the same {{ names | listed }}.
  enough: There {{ 'is' if rows.number == 1 else 'are' }} {{ rows | rows }}; at least {{ least | number }} are expected.
  missing: No column lacks more than {{ (100 * most) | number(6) }}% of its values.
  spelling: >-
    Some values of {{ label }} differ only in capitals, and count as different groups{{ ': ' ~ pair | listed if pair[0] }}.
  unfinished: The total dated {{ day | date }} is for a period that is not over, and is left out.
  unsound_history: >-
    Left out of the history for a value that is unreadable or impossible: {{ rows | rows }}
    {% if first %}({{ 'the first is' if rows.number > 1 }} {{ first }}){% endif %}.
  totals: >-
    Left out as totals of other rows: {{ rows | rows }}
    {% if first %}({{ 'the first is' if rows.number > 1 }} {{ first }}){% endif %}.
  file_notes: >-
    A note beside the table is not data, and was left out{% if first %} ({{ first }}){% endif %}
    {%- if more %}, as in {{ more | number }} more{% endif %}.
  unassigned: "In no report, for want of a value of {{ label }}: {{ rows | rows }}."
  undated: "Counted as outside the window because the date is missing: {{ rows | rows }}."
  freshness: >-
    The newest row is dated {{ day }}{% if age %}, {{ age | number | amount('day') }} before this report{% endif %}
    {{- ', which is later than usual' if late }}.
  gap: There are no rows between {{ first }} and {{ last }}.
  coverage: The data begins on {{ day }}, after the window does.
  periods: >-
    {{ 'There are too few dates yet to compare each with the others.' if few
    else 'No date in the window looks loaded twice, or recorded in another unit.' }}

anomaly:
  included: "{{ what | opening }}. The report includes it."
  whole: "{{ what }} {% if earlier %}(similarly {{ earlier[:2] | join(', ') }}{{ ' and ' ~ (earlier | length - 2) ~ ' more' if earlier[2:] }}){% endif %}"
  volume: "{{ day }} has {{ rows | rows }}, against the usual {{ usual }}"
  times: >-
    {% set times = [ratio, 1 / ratio] | max %}about {{ '%.1f' % times if times < 10 else times | round | number }} times
    {{ 'larger' if ratio > 1 else 'smaller' }} than usual
  scale: on {{ day }}, {{ label }} was {{ say('anomaly.times', ratio=ratio) }}
  unit: >-
    on {{ day }}, the scale of '{{ name }}' is {{ say('anomaly.times', ratio=ratio) }}
    ({{ '%.3g' % size }} against {{ '%.3g' % usual }}, in {{ rows | rows }})
  zeros: on {{ day }}, {{ label }} is zero throughout ({{ rows | rows }})
  missing: on {{ day }}, {{ label }} is missing in {{ missing }} of {{ rows | rows }}
  doubled: "{{ day }} looks loaded twice: each of its {{ rows | rows }} has an exact duplicate"
  partly_doubled: "{{ day }} looks partly loaded twice: a run of its {{ rows | rows }} has an exact duplicate"
  frozen: the {{ rows | rows }} of {{ day }} repeat those of {{ since }} exactly, so the feed may be stuck

account:
  title: What became of every row
  count: Count
  read: Read from {{ source }}
  filtered: Left out by the report's filter
  outside: Outside the dates covered
  other: Belonging to other reports in this series
  kept: Kept for this report
  missing: Kept, but with no value for “{{ label }}”
  used: >-
    Used in {% for name in names %}{{ '' if loop.first else ' and ' if loop.last else ', ' }}“{{ name }}”{% endfor %}
