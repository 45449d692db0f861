# A model wrote these pairs, and the handbook beside them, for this project.
# Fernhill Instruments is fictional.
#
# Tags: a topic, then what makes the question hard.
#   reworded        shares few words with the passage that answers it
#   near-duplicate  the handbook states a similar fact with another number
#   table           the answer is in a table row
#   multi-sentence  the answer spans sentences

- id: annual-leave
  question: How many days of annual leave do full-time employees get?
  expected_answer: Full-time employees get 26 days a year, on top of public holidays.
  evidence:
    - doc: leave.md
      text: Full-time employees receive 26 days of annual leave each year, on top of public holidays.
  tags: [leave]

- id: carry-over
  question: Can I carry unused holiday into next year, and when does it expire?
  expected_answer: You may carry over up to five unused days, and they must be taken by 30 June.
  evidence:
    - doc: leave.md
      text: You may carry over up to five unused days into the next leave year. They must be taken by 30 June, after which they lapse.
  tags: [leave, multi-sentence]

- id: doctors-note
  question: How long can I be off sick before I need to see a doctor for a note?
  expected_answer: A doctor's note is required for an absence longer than seven calendar days.
  evidence:
    - doc: leave.md
      text: A doctor's note is required for any absence longer than seven calendar days.
  tags: [leave, reworded]

- id: secondary-carer
  question: How much parental leave does the secondary carer get?
  expected_answer: The secondary carer gets 8 weeks on full pay, which may be split into two blocks.
  evidence:
    - doc: leave.md
      text: The secondary carer receives 8 weeks of parental leave on full pay, which may be split into two blocks.
  tags: [leave, near-duplicate]

- id: volunteering
  question: How many paid days can I take for volunteering?
  expected_answer: 3 a year, approved by the People team.
  evidence:
    - doc: leave.md
      text: "| Volunteering | 3 a year | The People team |"
  tags: [leave, table]

- id: sabbatical
  question: Who can take a sabbatical, and is it paid?
  expected_answer: Employees with six years of continuous service may take up to three months. The first month is paid and the rest is unpaid.
  evidence:
    - doc: leave.md
      text: Employees with six years of continuous service may take a sabbatical of up to three months. The first month is paid and the rest is unpaid.
  tags: [leave, multi-sentence]

- id: claim-deadline
  question: What is the deadline for submitting an expense claim?
  expected_answer: Within 45 days of the purchase.
  evidence:
    - doc: expenses.md
      text: Submit expense claims in the finance portal within 45 days of the purchase.
  tags: [expenses]

- id: lost-receipt
  question: What should I do if I have lost a receipt?
  expected_answer: Write a short declaration of what you bought and why, and have your manager countersign it.
  evidence:
    - doc: expenses.md
      text: If you have lost a receipt, write a short declaration of what you bought and why. Your manager must countersign it.
  tags: [expenses, multi-sentence]

- id: car-mileage
  question: What do I get back per mile when I drive my car to a customer?
  expected_answer: 42p per mile.
  evidence:
    - doc: expenses.md
      text: Driving your own car on company business is reimbursed at 42p per mile.
  tags: [expenses, near-duplicate]

- id: hotel-north-america
  question: What is the most I can spend on a hotel in North America?
  expected_answer: £230 per night.
  evidence:
    - doc: expenses.md
      text: "| North America | £230 | £70 |"
  tags: [expenses, table]

- id: supplier-gift
  question: A vendor sent me a present. Am I allowed to keep it?
  expected_answer: You may keep it if it is worth less than £40. Anything more valuable must be declared to Finance.
  evidence:
    - doc: expenses.md
      text: You may keep a gift from a supplier if it is worth less than £40. Anything more valuable must be declared to Finance and is raffled for charity.
  tags: [expenses, reworded, multi-sentence]

- id: laptop-refresh
  question: How often are engineering laptops replaced?
  expected_answer: Every three years.
  evidence:
    - doc: security.md
      text: Engineering laptops are replaced every three years.
  tags: [security, near-duplicate]

- id: stolen-laptop
  question: My laptop was stolen on the train. Who do I call, and how quickly?
  expected_answer: Call the security desk on extension 4400 within one hour of noticing.
  evidence:
    - doc: security.md
      text: If a company device is lost or stolen, call the security desk on extension 4400 within one hour of noticing.
  tags: [security, reworded]

- id: password-length
  question: What is the minimum length of a password?
  expected_answer: A password must be at least 14 characters long.
  evidence:
    - doc: security.md
      text: A password must be at least 14 characters long, and unique to its account.
  tags: [security, reworded]

- id: ticket-retention
  question: How long are support tickets kept?
  expected_answer: Support tickets are kept for 3 years.
  evidence:
    - doc: security.md
      text: "| Support tickets | 3 years | Support |"
  tags: [security, table]

- id: friday-hours
  question: When do core hours end on a Friday?
  expected_answer: At 13:00.
  evidence:
    - doc: working.md
      text: On Friday, core hours end at 13:00.
  tags: [working, near-duplicate]

- id: work-abroad
  question: Can I work from abroad, and whose approval do I need?
  expected_answer: You may work from abroad for up to 20 working days in a calendar year, with written approval from the People team.
  evidence:
    - doc: working.md
      text: You may work from abroad for up to 20 working days in a calendar year. Get written approval from the People team first
  tags: [working, multi-sentence]

- id: on-call-pay
  question: How much does an ordinary week on call pay?
  expected_answer: £280 for each week, whether or not anything happens.
  evidence:
    - doc: working.md
      text: Being on call pays £280 for each week, whether or not anything happens.
  tags: [working, near-duplicate]

- id: weekend-payday
  question: When does my salary arrive if payday is a Saturday?
  expected_answer: It is paid on the last working day before the 25th.
  evidence:
    - doc: employment.md
      text: When the 25th falls on a weekend or a public holiday, they are paid on the last working day before it.
  tags: [employment, reworded]

- id: referral-bonus
  question: How big is the referral bonus, and when is it paid?
  expected_answer: The referral bonus is £1,500. Half is paid when they join and half when they pass probation.
  evidence:
    - doc: employment.md
      text: If we hire somebody you recommended, you receive a referral bonus of £1,500. Half is paid when they join and half when they pass probation.
  tags: [employment, multi-sentence]

- id: notice-period
  question: How much notice do I have to give once I have passed probation?
  expected_answer: After probation the notice period is two months, or three months for heads of department.
  evidence:
    - doc: employment.md
      text: After probation, the notice period is two months, or three months for heads of department.
  tags: [employment, near-duplicate]
