ragtest: 1
pairs:
  - id: late-fine
    question: What is the fine for a late book?
    expected_answer: 20 cents a day.
    evidence:
      - doc: loans.md
        text: A late book costs 20 cents a day.
        start: 9
    tags: [loans, fees]
    meta:
      owner: front desk
