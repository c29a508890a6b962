# Email and chat.
mail:
  subject: "{{ finding ~ ' (' ~ title ~ ')' if finding else title }}"
  corrected: "Corrected: {{ subject }}"
  correction: This corrects the report that was sent earlier for this date.
  closing: >-
    {{ say('summary.limits', simulated=false, tested=tested) }}
    {{ 'The attached PDF has the charts, any cautions and the methods.' if has_pdf }}
  withheld:
    subject: "No report: {{ title }}, {{ day | date }}"
    line: >-
      {% if ended %}The data no longer give this report.
      {% else %}This report was withheld, because its data or its settings failed a check.{% endif %} Do not take an earlier
      one for it.
  problem:
    withheld: "Withheld: {{ title }}, {{ day | date }}"
    unsent: "Not delivered: {{ title }}, {{ day | date }}"
