- id: refund
  question: How long after delivery can I ask for a refund?
  expected_answer: Within 30 days.
- id: shipping
  question: When is shipping free?
  expected_answer: For orders above $50.
- id: hours
  question: When is support open?
  expected_answer: On weekdays, from 9:00 to 17:00.
