title: Invoices
cases: cases
schema: schema.json
rules:
  vendor: text
  date: date
  items[].name: text
secret: [iban]

model: SmolLM2-360M-Instruct
settings: { temperature: 0, max_tokens: 300 }

variants:
  schema:
    prompt: |
      Extract this invoice as JSON of the schema {{schema}}

      {{input}}
  keys:
    prompt: |
      {{input}}

      Give this invoice as JSON with the keys vendor, date, total, iban and items (name, quantity, price).
  example:
    prompt: |
      Invoice:
      Acorn Tools, 5 May 2025. 3 x Hammer at 10.00, 1 x Saw at 22.00. Total 52.00
      JSON:
      {"vendor": "Acorn Tools", "date": "2025-05-05", "total": 52, "iban": null, "items": [{"name": "Hammer", "quantity": 3, "price": 10}, {"name": "Saw", "quantity": 1, "price": 22}]}

      Invoice:
      {{input}}
      JSON:
