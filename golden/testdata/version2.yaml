ragtest: 2
pairs:
  - id: late-fine
    question: What is the fine for a late book?
    expected_answer: 20 cents a day.
    evidence:
      - doc: loans.md
        text: >-
          A late book costs 20 cents a day, up to the price of the book, and we send a reminder by
          post after the first week.
      - text: |-
          | Item | Fine |
          |---|---|
          | Book | 0.20 |
        start: 12
    tags: [loans, fees]
    meta:
      owner: front desk

  - id: "007"
    history:
      - role: user
        content: Is there a fine for magazines?
      - role: assistant
        content: "Yes: 1.10"
    question: "And for issue #4?"
    expected_answer: "no"
    accept:
      - None, for now.
    sources:
      faq.md: 0
      loans.md: 2
    must_contain:
      - "no"
    must_not_contain: [free]

  - id: cup
    question: Wer gewinnt den Pokal? 谁会赢？
    unanswerable: true
