# Alerts, and what changed since earlier runs.
alert:
  subject: >-
    {% set e = shown.estimate %}{{ title or e.analysis.replace('_', ' ') | opening }}: the
    {{ {'rows': 'number of rows used', 'fit': 'fitted value', 'gradient_mean': 'average slope',
    'gradient_median': 'median slope', 'gradient_sd': 'standard deviation of the slopes',
    'gradient_iqr': 'interquartile range of the slopes', 'gradient_at_mean': 'slope at the mean',
    'sigma': 'residual standard deviation', 'r_squared': 'share of variation explained'}.get(e.quantity)
    or e.quantity.replace('_', ' ') }}
    {{ 'of ' ~ e.term if e.term }} {% if e.at is not none %}at {{ e.at | number(6) if e.at is number else e.at }}{% endif %}
    {{ 'for ' ~ e.group if e.group }} {{ '(on the log scale)' if logs }}
  # Rounding must not put the estimate on its threshold.
  value: >-
    {% set r = shown | reading %}{{ r.number | number(6) if r.value() in (r.write(above), r.write(below)) else r.value() }}
    {{ say('estimate.range', r=r, signed=false) }}
  fired: >-
    {% set high = above is not none and shown.estimate.estimate > above %}
    {{ subject }} is {{ say('alert.value', shown=shown, above=above, below=below) }}, {{ 'above' if high else 'below' }}
    the threshold of {{ (above if high else below) | number(6) }}.
  quiet: >-
    {{ subject }} is {{ say('alert.value', shown=shown, above=above, below=below) }},
    {{ [above is not none and 'not above ' ~ above | number(6), below is not none and 'not below ' ~ below | number(6)]
    | select | listed }}.
  unchecked: "{{ subject }} could not be estimated, so its alert could not be checked."

changes:
  since: >-
    {% set changed = [changes.data_changed and 'the data', changes.spec_changed and "the report's settings",
    changes.software_changed and 'the software'] | select | list %}
    {% if not changes.previous %}This is the first run of this report.
    {% else %}Since the run of {{ changes.previous | date }},
    {% if changed %}{{ 'only' if changed | length == 1 }} {{ changed | listed }} changed
    {% if changes.rows_added or changes.rows_expired %}
    ({{ changes.rows_added | number | rows }} added, {{ changes.rows_expired | number | rows }} expired){% endif %}.
    {% else %}the data, the report's settings and the software are all unchanged.{% endif %}{% endif %}
  period: >-
    {% if not then %}the earlier window{% else %}{% set days = ((then[1] - then[0]).days + 1) | number | amount('day') %}
    {{ 'the previous ' ~ days.removeprefix('1 ') if now and (now[0] - then[1]).days == 1
    else 'the ' ~ days ~ ' to ' ~ then[1] | date }}{% endif %}
  beside: >-
    {% set r = then | reading %}{{ text }} In {{ period }},
    {% if not then.form.is_difference %}it was {{ r.value() }}
    {% elif r.excludes_zero %}it was {{ say('estimate.directed', r=r, number=r.number, brief=false) }}
    {% else %}there was no clear link{% endif %}.
  headline: >-
    {% set r, signed = now | reading, now.form.is_difference %}{{ name }}: now {{ r.value(signed=signed) }},
    {% if before %}{% set was = r.write((before | reading).number, signed=signed) %}
    {% if was == r.value(signed=signed) %}as{% else %}was {{ was }}{% endif %} in the previous run
    {{- ';' if verdict != 'untested' }}{% endif %}
    {% if verdict == 'same' %}no clear change from {{ period }}
    {% elif verdict != 'untested' %}clearly {{ verdict }} than in {{ period }}{% endif %}.
  name: "{{ name }} {{ '(' ~ unit ~ ')' if unit }}"
  verdicts: {untested: Not tested, same: No clear change, higher: Clearly higher, lower: Clearly lower}
  table:
    title: Headlines, now and before
    headline: Headline
    now: Now
    before: Run of {{ previous | date(short=true) }}
    earlier: Earlier window
    verdict: Now against then
    caption: >-
      The earlier window{{ ', ' ~ say('calendar.period', period=window) ~ ',' if window }} shares no rows with this one,
      so the two can be tested against each other. Consecutive runs share most of their rows, and are not tested.
  chart:
    title: Headlines over past runs
    run: Date of run
    reading: >-
      Each run's estimate, with its range. Runs that share rows move together, so a slow drift can matter even when no
      single step looks large.
  rows: There were {{ before | rows }}, and there are now {{ now }}.
  renamed: The analysis '{{ name }}' was called '{{ was }}' in the previous run.
  new: The analysis '{{ name }}' is new, so it has no history yet.
  restarted: The analysis '{{ name }}' now measures something else, so its history starts again.
  removed: The analysis '{{ name }}' of the previous run is no longer in the report.
  not_compared: The analysis '{{ name }}' cannot be made on the window before this one, so it is not compared.
  gap: "The previous report is {{ days }} days older than this one: none was published in between."
  damaged: >-
    The results of the run of {{ last }} {{ 'and of ' ~ others ~ ' before it' if others }} cannot be read, and are left
    out of the history.
