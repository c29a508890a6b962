# The fixed parts of a report, and the index of all reports.
page:
  language: en
  number: Page
  of: of
  logo: Logo
  data: Data
  changed: What changed
  caveat: Take care
  contents: Contents
  about: About this report
  history: Changes and history
  trust: Can I trust this?
  appendix: Appendix
  methods: Methods
  provenance: Provenance
  tables: >-
    Tables give each figure as estimate (standard error) [{{ confidence }} range], rounded to the precision that its
    standard error supports. A dash marks a figure that is not defined.
  alert: Alert
  no_alert: No alert
  unusual_data: Unusual data
  unusual: Unusual
  passed: Passed
  fine: Fine
  caution: Caution

summary:
  data: "{{ account.kept | number }} {{ row_name if account.kept != 1 else 'row' }}{{ ', ' ~ say('calendar.period', period=account.dates) if account.dates }}"
  checks: "{{ 'The checks on it raised the doubts above.' if unusual }}"
  alert_above: This is unusual enough to look into.
  spark: "{{ label }} in recent periods, within its expected range"
  # What holds of any such report, and is its main caveat when there is no other.
  limits: >-
    {% if simulated %}These results come from simulated data, and hold for the curve and noise that were assumed.
    {% elif tested %}These are associations, not causes: something that was not measured could lie behind any of them.
    {% endif %}
  caution: "{{ name ~ ':' if name }} {{ text | opening }}"
  caveat: "{{ text }} {% if more %}The full report has {{ more }} more caution{{ 's' if more > 1 }}.{% endif %}"
  footnote: >-
    {{ limits }} {% if ranged %}A {{ confidence }} range allows for chance.{% endif %}
  more: "And {{ count }} more: see “{{ say('page.trust') }}”"
  first_panels: "{{ title }} (the first {{ shown }} of {{ count }} panels)"

provenance:
  spec: {name: Spec, fact: "{{ of.spec }}, hash {{ of.spec_hash }}"}
  commit:
    name: Git commit
    fact: "{{ of.git_commit ~ (', with uncommitted edits' if of.git_dirty else '') if of.git_commit else 'none, as the spec is not committed' }}"
  data: {name: Data, fact: "{{ account.source }}, hash {{ of.data_hash }}"}
  seed: {name: Seed, fact: "{{ of.seed }}"}
  software: {name: Software, fact: "{{ of.versions | map('join', ' ') | join(', ') }}"}

index:
  title: Reports
  tally: >-
    {{ count - stale }} of {{ count }} up to date {{ 'as of ' ~ day if day }}{{ ', ' ~ stale ~ ' stale' if stale }}
    {{- ', ' ~ alerts ~ ' with an alert' if alerts }}. Last run:
  urgent: Needs attention
  more: and {{ count | number }} more
  set: "{{ name }}: {{ count | number }} {{ 'report' if count == 1 else 'reports' }}"
  dated: Report of {{ day }}
  expected: "{{ '▲' if 'high' in state else '▼' if 'low' in state }} {{ range }}"
  value: "{{ r.value(signed=r.difference) }}"
  range: "{% if r.limits %}Range {{ r.write(r.limits[0], brief=true) }} to {{ r.write(r.limits[1], brief=true) }}{% endif %}"
  stale: Stale.
  unpublished: Not published.
  withheld: Withheld on {{ day }}.
  invalid: The spec is wrong on {{ day }}.
  absent: No longer made on {{ day }}.
  not_run: Not run since {{ day }}.
  current: Up to date.
  late: A night was missed. No new date has been run for HOURS hours.
  no_longer: The spec and its data no longer give this report.
  in_log: The cause is in the run's log.
