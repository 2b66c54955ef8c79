patterns:
  Invoice:
    levels:
      1: []
      2: [due_date, iban]
fields: [vendor, total, summary]
free_text: [summary]
secret: [iban]
algos: [zero-shot, few-shot]
