# Alerts, and what changed since earlier runs.
alert:
  subject: "{{ title or shown.estimate.analysis.replace('_', ' ') | opening }}: {{ name }}"
  record: >-
    the {{ say('alert.quantity', quantity=e.quantity) }} {{ 'of ' ~ e.term if e.term }}
    {{ 'at ' ~ e.at if e.at is not none }} {{ 'for ' ~ e.group if e.group }}
  quantity: >-
    {{ {'rows': 'number of ' ~ row_name ~ ' used', 'fit': 'fitted value', 'gradient_mean': 'average slope',
    'raw_gradient_mean': 'raw average slope', 'gradient_median': 'median slope', 'coefficient': 'slope',
    'gradient_sd': 'spread (SD) of the slopes', 'gradient_iqr': 'spread (IQR) of the slopes',
    'gradient_at_mean': 'slope at the mean', 'sigma': 'residual standard deviation',
    'r_squared': 'share of variation explained', 'comparison': 'difference', 'raw_comparison': 'raw difference',
    'importance': 'share of variation explained', 'zero_share': 'share of zeros', 'case_mean': 'expected value',
    'quantile_fit': 'fitted quantile', 'group_p_value': 'p-value for a difference between the groups',
    'linearity_p_value': 'p-value for a bend'}.get(quantity) or quantity.replace('_', ' ') }}
  named: "{% set words = say(name) %}the {{ words[0] | lower }}{{ words[1:] }}"
  in_group: "{{ name }} for {{ group }}"
  per: >-
    {% if x.log %}for each 10% more {{ x.phrase }}{% elif x.type == 'date' %}per day
    {% elif not x.unit or x.unit.startswith('per ') %}per unit of {{ x.phrase }}
    {% else %}per {{ ('1' | amount(x.unit, difference=true)).removeprefix('1 ') }} of {{ x.phrase }}{% endif %}
  estimate: >-
    {% set what, q = say('alert.quantity', quantity=e.quantity), e.quantity %}
    {% set outcome = say('outcome.name', y=y) if y else none %}
    {% if q == 'rows' or not y %}the {{ what }} {{ 'for ' ~ term if term }}
    {% elif is_slope %}the {{ what }} of {{ outcome }} {{ say('alert.per', x=x) }}
    {% elif q == 'coefficient' and level %}the difference in {{ outcome }} for {{ term }}
    {{ 'against ' ~ x.named(reference) if reference }}
    {% elif q == 'coefficient' %}the {{ 'intercept' if e.term == 'intercept' else 'coefficient of ' ~ term }} for {{ outcome }}
    {% elif q == 'quantile' and e.at is number %}the {{ say('quantiles.name', p=e.at) | lower }} of {{ outcome }}
    {% else %}the {{ what }} {{ 'in' if 'comparison' in q or q in ('r_squared', 'importance') else 'of' }} {{ outcome }}
    {{ ('by ' if q == 'importance' else 'for ') ~ term if term }}
    {{ '(on the log scale)' if y.log and q in ('sigma', 'gradient_sd', 'gradient_iqr') }}{% endif %}
    {% if day %}on {{ day | date }}{% elif e.at is not none and q != 'quantile' %}
    {% if x and e.at is number and x.type == 'number' and q.endswith(('fit', 'slope', 'band')) %}
    at {{ x.phrase }} {{ e.at | value(x) | amount(x.unit) }}
    {% else %}at {{ e.at | number(6) if e.at is number else e.at }}{% endif %}{% endif %}
  metric: >-
    {{ {'value': 'the figure for', 'so_far': 'the figure so far for', 'expected': 'the expected figure for',
    'trend': 'the underlying change in', 'shift': 'the level of', 'change': 'the change in',
    'group_value': 'the figure for'}.get(e.quantity) or 'the ' ~ e.quantity ~ ' part of the change in' }} {{ name }}
    {% if e.quantity == 'change' %}since {{ 'a year earlier' if e.term == 'last_year'
    else 'a week earlier' if period == 'day' else 'the ' ~ (period or 'period') ~ ' before' }}
    {% elif e.quantity == 'shift' %}{{ term }} the shift{% elif term %}({{ term }}){% endif %}
    {{ say('metric.at', day=day, period=period) if day }}
  exact: "{% set r = shown | reading %}{{ r.number | number(6) | amount(r.unit, difference=r.difference) }}"
  # Rounding must not put the estimate on its threshold.
  value: >-
    {% set r = shown | reading %}{% set limits = [above, below] | select | map('reading') | map(attribute='number') | list %}
    {{ say('alert.exact', shown=shown) if limits and r.value() in (r.write(limits[0]), r.write(limits[-1])) else r.value() }}
    {{ say('estimate.range', r=r, signed=false) }}
  # A threshold on a log scale is no round number once that is undone.
  limit: >-
    {% set r = shown | reading %}{% set plain = shown.form.transform not in ('exp', 'percent') and shown.form.factor == 1 %}
    {{ r.number | number(6 if plain else 4) | amount(r.unit, difference=r.difference) }}
  fired: >-
    {% set high = above is not none and shown.estimate.estimate > above.estimate.estimate %}
    {{ subject }} is {{ say('alert.value', shown=shown, above=above, below=below) }}, {{ 'above' if high else 'below' }}
    the threshold of {{ say('alert.limit', shown=above if high else below) }}.
  quiet: >-
    {{ subject }} is {{ say('alert.value', shown=shown, above=above, below=below) }},
    {{ [above and 'not above ' ~ say('alert.limit', shown=above), below and 'not below ' ~ say('alert.limit', shown=below)]
    | select | listed }}.
  unusual: "{{ heading }}. {{ text | first_sentence }}"
  repeated: "{{ heading }}. An earlier run raised this alert."
  usual: "{{ subject }} was not found to be exceptional, or to show a lasting shift."
  unchecked: "{{ subject }} could not be estimated, so its alert could not be checked."

changes:
  since: >-
    {% set changed = [changes.data_changed and 'the data', changes.spec_changed and "the report's settings",
    changes.software_changed and 'the software'] | select | list %}
    {% if not changes.previous %}This is the first run of this report.
    {% else %}Since the run of {{ changes.previous | date }},
    {% if changed %}{{ 'only' if changed | length == 1 }} {{ changed | listed }} changed
    {% if changes.rows_added or changes.rows_expired or changes.rows_revised %}
    ({{ changes.rows_added | number | rows }} added, {{ changes.rows_expired | number | rows }} expired
    {%- if changes.rows_revised %}, {{ changes.rows_revised | number | rows }} revised{% endif %}){% endif %}.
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
  beside_same: "{{ text }} There is no clear change from {{ period }}."
  headline: >-
    {% set r, signed = now | reading, now.form.is_difference %}{{ name }}: now {{ r.value(signed=signed) }},
    {% if before %}{% set was = r.write((before | reading).number, signed=signed) %}
    {% if was == r.value(signed=signed) %}as{% else %}was {{ was }}{% endif %} in the previous run
    {{- ';' if verdict != 'untested' }}{% endif %}
    {% if verdict == 'same' %}no clear change from {{ period }}
    {% elif verdict != 'untested' %}clearly {{ verdict }} than {{ 'that difference was' if signed }} in {{ period }}{% endif %}.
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
      As the test is repeated every night, a change is clear only when it is well beyond the ranges' usual margin.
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
