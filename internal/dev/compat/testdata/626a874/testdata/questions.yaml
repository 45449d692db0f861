- id: fare
  question: How much does a return ticket cost?
  expected_answer: A return ticket costs 14 euros.
  evidence:
    - doc: tickets.md
      text: a return ticket 14 euros
  tags: [prices]
- id: month-pass
  question: What is the price of the Month pass?
  expected_answer: 120 euros.
  evidence:
    - doc: tickets.md
      text: "| Month | 120 euros | 30 days |"
  tags: [prices]
- question: Are dogs welcome on deck?
  expected_answer: Yes, if they stay on a lead.
- id: german
  question: Wie lange dauert die Überfahrt?
  expected_answer: Die Überfahrt dauert ca. 45 Minuten.
  evidence:
    - doc: winter.md
      text: Die Überfahrt dauert ca. 45 Minuten.
- id: chinese
  question: 末班船几点出发？
  expected_answer: 末班船下午四点出发。
