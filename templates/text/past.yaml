# Tonight's rows against what earlier runs saw.
past:
  period: >-
    {% if not first %}the table{% elif first == last %}{{ first }}{% else %}the period {{ first }} to {{ last }}{% endif %}
  shrunk: "{{ period }} has shrunk: it had {{ before | rows }} in an earlier run, and now has {{ now }}"
  doubled: >-
    {{ period }} looks loaded twice: it had {{ before | rows }} in an earlier run, and now has {{ now }}, with exact
    duplicates
  emptied: "{{ file }} is empty, but had rows in the previous run"
  blanked: "{{ period }} has lost many values of {{ label }} that an earlier run saw"
  rewritten: "{{ period }} has been rewritten: its values of {{ label }} differ from those that an earlier run saw"
  suspect: >-
    {{ what | opening }}{% if others %} (as with {{ others | number | amount('earlier period') }}){% endif %}.
    The report uses the data as it is now.
  remedy: Check the feed. If the change is real, list this run's date, {{ day }}, under 'expect.accept'.
  ended: If it has ended for good, list this run's date, {{ day }}, under 'expect.accept'.
  idle: The data was current when this report began, but has nothing after {{ day }}, so it may be stale.
  twinned: >-
    Each of the {{ rows | rows }} has an exact duplicate, in every column used. If they were loaded twice, every range
    here is too narrow.
  attention: "Suspect data: {{ text }}"
