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
    {% if not since %}There are too few dates yet to know what is usual for each.
    {% else %}Each date {{ 'in the window' if every else 'from ' ~ since }} was compared with those before it
    {{- ', and none stands out' if clean }}.
    {{ 'The newest is not over, so only its copies, units, codes and blanks were checked.' if running }}{% endif %}

anomaly:
  included: "{{ what | opening }}. The report includes it."
  whole: "{{ what }} {% if earlier %}(similarly {{ earlier[:2] | join(', ') }}{{ ' and ' ~ (earlier | length - 2) ~ ' more' if earlier[2:] }}){% endif %}"
  when: "{{ 'from' if lasting else 'on' }} {{ day }},"
  volume: >-
    {% if lasting is defined and lasting %}from {{ day }}, a date typically has {{ rows | rows }}, against {{ usual }} before
    {%- else %}{{ day }} has {{ rows | rows }}, against the usual {{ usual }}{% endif %}
  times: >-
    {% set times = [ratio, 1 / ratio] | max %}about {{ '%.1f' % times if times < 10 else times | round | number }} times
    {{ 'larger' if ratio > 1 else 'smaller' }} than usual
  size: "{{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} was {{ say('anomaly.times', ratio=ratio) }}"
  moved: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} was much {{ 'higher' if higher else 'lower' }} than usual
  time: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} the times in {{ label }} were about {{ hours }} hours
    {{ 'later' if later else 'earlier' }} in the day than usual
  unit: >-
    on {{ day }}, the scale of '{{ name }}' is {{ say('anomaly.times', ratio=ratio) }}
    ({{ '%.3g' % size }} against {{ '%.3g' % usual }}, in {{ rows | rows }})
  share: >-
    {% if count == rows and not lasting %}throughout ({{ rows | rows }})
    {%- else %}in {{ 'about' if lasting }} {{ count }} of {{ 'every' if lasting }} {{ rows | rows }}, against the usual {{ usual }}{% endif %}
  zeros: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} is zero
    {{ say('anomaly.share', count=count, rows=rows, usual=usual, lasting=lasting) }}
  missing: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} is missing
    {{ say('anomaly.share', count=count, rows=rows, usual=usual, lasting=lasting) }}
  level: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} is “{{ level }}”
    {{ say('anomaly.share', count=count, rows=rows, usual=usual, lasting=lasting) }}
  new_levels: >-
    {{ say('anomaly.when', day=day, lasting=lasting) }} {{ label }} has a value not seen before
    {{ say('anomaly.share', count=count, rows=rows, usual=usual, lasting=lasting) }}
  stopped: from {{ day }}, {{ label }} is missing in every row
  code: >-
    on {{ day }}, {{ label }} is exactly {{ '%.10g' % value }} in {{ count }} of {{ rows | rows }}, which is outside its
    earlier values and may be a code for “unknown”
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
