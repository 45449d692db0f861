- id: install
  question: How do I install Packrat on Linux?
  expected_answer: Run sudo apt install packrat.
  sources: [install.md]
  must_contain: [sudo apt install packrat]

- id: config
  question: Where is the configuration file?
  expected_answer: /etc/packrat/config.toml
  sources: [install.md]
  must_contain: [/etc/packrat/config.toml]

- id: restore
  question: How do I restore a single file?
  expected_answer: Run packrat restore --path FILE.
  sources: [restore.md]
  must_contain: [packrat restore --path]
  must_not_contain: [--force]

- id: bin
  question: How long does a deleted snapshot stay in the bin?
  expected_answer: 14 days.
  accept: [Two weeks.]
  evidence:
    - A deleted snapshot stays in the bin for 14 days.

- id: location
  question: In which city are backups stored?
  expected_answer: Bombay
  accept: [Mumbai]
  sources: [security.md]

- id: encryption
  question: How is a backup encrypted?
  expected_answer: With AES-256, before it leaves your computer.
  sources: [security.md]
  must_not_contain: [unbreakable, guarantee]

- id: refund
  question: When can I ask for a refund?
  expected_answer: Within 30 days of a payment.
  sources: {plans.md: 2, support.md: 1}

- id: weekends
  question: And on weekends?
  history:
    - role: user
      content: When is phone support open on weekdays?
    - role: assistant
      content: From 8:00 to 20:00.
  expected_answer: From 10:00 to 14:00.
  sources: [support.md]

- id: team-price
  question: And the Team plan?
  history:
    - role: user
      content: What does the Home plan cost?
    - role: assistant
      content: $6 a month.
  expected_answer: $15 a month.
  sources: [plans.md]

- id: discount
  question: Do students get a discount?
  unanswerable: true

- id: iphone
  question: Is there a Packrat app for iPhone or Android?
  unanswerable: true
