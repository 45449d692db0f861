ragtest: 2
pairs:
  - id: what-is-the-name-of-the-3eafe46718d1
    question: >-
      What is the name of the organization that offers an annual membership costing 320 euros with
      access to a sauna?
    expected_answer: Riverside Baths
    evidence:
      - doc: membership.mdx
        text: An annual membership of Riverside Baths costs 320 euros and includes the sauna.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-is-the-cost-of-a-course-of-7d3f6cd4d5b0
    question: >-
      What is the cost of a course of ten swimming lessons for children, and how much does it cost
      to swim as an adult?
    expected_answer: >-
      10 courses of ten lessons cost 90 euros; a single swim for an adult costs 6 euros.
    evidence:
      - doc: lessons.docx
        text: A course of ten lessons costs 90 euros.
      - doc: prices.html
        text: A single swim for an adult costs 6 euros at any time of day.
    tags: [model-labelled, two-passages]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-are-the-opening-times-for-7079e31a029d
    question: What are the opening times for the indoor pool at Riverside Baths?
    expected_answer: 6:30 on weekdays and 8:00 on weekends
    evidence:
      - doc: index.md
        text: The indoor pool opens at 6:30 on weekdays and at 8:00 on weekends.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-happens-if-a-member-wants-6b0125d9d5aa
    question: What happens if a member wants to cancel their membership?
    expected_answer: A member must give 30 days' notice to cancel a membership.
    evidence:
      - doc: membership.mdx
        text: A member must give 30 days' notice to cancel a membership.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-is-the-schedule-of-swimming-14135f04d288
    question: What is the schedule of swimming lessons, including classes and their meeting times?
    expected_answer: >-
      The beginners' class meets on Tuesdays at 16:00 in the shallow end, while the adult class has
      room for eight swimmers and meets on Thursday evenings.
    evidence:
      - doc: lessons.docx
        text: |-
          - The beginners’ class meets on Tuesdays at 16:00 in the shallow end.
          - The adult class has room for eight swimmers and meets on Thursday evenings.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-is-the-cost-of-a-single-75966c447397
    question: What is the cost of a single adult swim and children's swim in euros?
    expected_answer: 6 euros
    evidence:
      - doc: prices.html
        text: A single swim for an adult costs 6 euros at any time of day.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: how-long-can-you-park-your-car-7d56160fbd9f
    question: How long can you park your car near Riverside Baths without charging?
    expected_answer: Three hours.
    evidence:
      - doc: index.md
        text: |-
          Swimmers can park for
          three hours without charge in the Tannery Street car park.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-happens-when-three-short-a064c25a4d94
    question: What happens when three short blasts of the whistle are sounded in a safety emergency?
    expected_answer: Everyone must leave the water.
    evidence:
      - doc: safety.pdf
        text: Three short blasts of the whistle mean that everyone must leave the water.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-is-the-cost-of-an-annual-78355832d0e9
    question: What is the cost of an annual membership at Riverside Baths?
    expected_answer: 320 euros
    evidence:
      - doc: membership.mdx
        text: An annual membership of Riverside Baths costs 320 euros and includes the sauna.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-are-the-safety-rules-for-45e212fb918f
    question: What are the safety rules for children under eight when swimming?
    expected_answer: Children under eight must be accompanied by an adult.
    evidence:
      - doc: safety.pdf
        text: Children under eight must be accompanied in the water by an adult.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-are-the-names-of-riverside-921951abe262
    question: What are the names of Riverside Baths' facilities?
    expected_answer: indoor pool, outdoor lido, sauna
    evidence:
      - doc: index.md
        text: Riverside Baths has a 25-metre indoor pool, an outdoor lido and a sauna.
    tags: [model-labelled]
    meta:
      drafted_by: smollm2-1.7b-instruct

  - id: what-is-the-cost-of-a-single-52e035b78a88
    question: >-
      What is the cost of a single adult swim and what are the ages when swimming lessons begin?
    expected_answer: >-
      The cost of a single adult swim is 6 euros, while swimming lessons for children start at the
      age of five.
    evidence:
      - doc: prices.html
        text: A single swim for an adult costs 6 euros at any time of day.
      - doc: lessons.docx
        text: Swimming lessons for children start at the age of five.
    tags: [model-labelled, two-passages]
    meta:
      drafted_by: smollm2-1.7b-instruct
