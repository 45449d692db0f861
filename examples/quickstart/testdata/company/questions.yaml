# A model wrote these pairs, the handbook and the lore beside them, for this
# project. Tidewell is fictional.
#
# To add a question, copy one. Its evidence is a quote from the handbook.

- id: uk-payday
  question: When are salaries paid in the United Kingdom?
  expected_answer: On the 25th of each month.
  evidence:
    - doc: countries.md
      text: Salaries are paid on the 25th of each month, or on the Friday before if that falls on a weekend.

- id: uk-pension
  question: How much does the company contribute to my pension in the UK?
  expected_answer: 7% of your salary, if you put in at least 3%.
  evidence:
    - doc: countries.md
      text: The company contributes 7% of your salary, provided that you put in at least 3%.

- id: uk-vacation
  question: How many vacation days do I get in the United Kingdom?
  expected_answer: 27 days a year, plus bank holidays.
  evidence:
    - doc: countries.md
      text: You get 27 days of paid vacation a year, plus bank holidays.

- id: uk-doctors-note
  question: When do I need a doctor's note in the United Kingdom?
  expected_answer: After more than seven calendar days off.
  evidence:
    - doc: countries.md
      text: We need a doctor's note once you have been off for more than seven calendar days.

- id: uk-notice
  question: What is the notice period in the United Kingdom?
  expected_answer: Two months.
  evidence:
    - doc: countries.md
      text: Afterwards the notice period is two months.

- id: bristol-hours
  question: When is the Bristol office open?
  expected_answer: From 7:00 to 20:00 on weekdays.
  evidence:
    - doc: countries.md
      text: It is open from 7:00 to 20:00 on weekdays

- id: de-payday
  question: When are salaries paid in Germany?
  expected_answer: On the last banking day of the month.
  evidence:
    - doc: countries.md
      text: Salaries are paid on the last banking day of the month.

- id: de-pension
  question: What does the company contribute to pensions in Germany?
  expected_answer: 4% of your salary.
  evidence:
    - doc: countries.md
      text: the company contributes 4% of your salary to a pension held with an insurer.

- id: de-vacation
  question: How much paid vacation do staff in Germany get?
  expected_answer: 30 days a year, plus public holidays.
  evidence:
    - doc: countries.md
      text: The allowance is 30 days of paid vacation a year, and the public holidays of Saxony come on top.

- id: de-carry-over
  question: I work in Germany. How many unused vacation days carry over?
  expected_answer: Up to ten days, until 30 April.
  evidence:
    - doc: countries.md
      text: Up to ten unused days carry over until 30 April.

- id: de-doctors-note
  question: From which day do I need a doctor's note in Germany?
  expected_answer: From the fourth day.
  evidence:
    - doc: countries.md
      text: A doctor's note is due from the fourth day

- id: de-probation
  question: How long does probation last in Germany?
  expected_answer: Six months.
  evidence:
    - doc: countries.md
      text: Probation lasts six months, with a review at the halfway point.

- id: works-council
  question: When does the works council meet?
  expected_answer: On the first Tuesday of the month.
  evidence:
    - doc: countries.md
      text: The works council meets on the first Tuesday of the month

- id: christmas-bonus
  question: Is there a Christmas bonus?
  expected_answer: In Germany, half a month's salary is added in November.
  evidence:
    - doc: countries.md
      text: Half a month's salary is added in November as a Christmas bonus.

- id: us-payday
  question: How often are salaries paid in the United States?
  expected_answer: Every other Friday.
  evidence:
    - doc: countries.md
      text: Salaries are paid every other Friday by direct deposit.

- id: us-401k
  question: What is the 401(k) match?
  expected_answer: Up to 5% of your salary.
  evidence:
    - doc: countries.md
      text: The company matches what you put into the 401(k) plan, up to 5% of your salary.

- id: us-vacation
  question: How many days of vacation do employees in the United States get?
  expected_answer: 20 days a year.
  evidence:
    - doc: countries.md
      text: You earn 20 days of paid vacation a year

- id: us-sick-days
  question: How many paid sick days are there in the United States?
  expected_answer: 12 paid sick days a year.
  evidence:
    - doc: countries.md
      text: There are 12 paid sick days a year

- id: us-parental
  question: How long is parental leave in the United States?
  expected_answer: 14 weeks on full pay.
  evidence:
    - doc: countries.md
      text: Every new parent gets 14 weeks on full pay

- id: us-notice
  question: How much notice should I give if I resign in the US?
  expected_answer: Two weeks, or four for managers.
  evidence:
    - doc: countries.md
      text: We ask for two weeks of notice as a courtesy, and four from managers.

- id: au-payday
  question: What day are salaries paid in Australia?
  expected_answer: On the 15th of each month.
  evidence:
    - doc: countries.md
      text: Salaries are paid on the 15th of each month

- id: au-super
  question: How much superannuation does the company contribute?
  expected_answer: 13% of your salary.
  evidence:
    - doc: countries.md
      text: The company contributes 13% of your salary to the superannuation fund that you name.

- id: au-vacation
  question: How much vacation do I get in Australia?
  expected_answer: 22 days a year.
  evidence:
    - doc: countries.md
      text: You build up 22 days of paid vacation a year

- id: au-doctors-note
  question: When is a doctor's note needed in Australia?
  expected_answer: After two consecutive days.
  evidence:
    - doc: countries.md
      text: A doctor's note is needed after two consecutive days.

- id: au-parental
  question: How much parental leave does the main carer get in Australia?
  expected_answer: 18 weeks on full pay.
  evidence:
    - doc: countries.md
      text: The main carer gets 18 weeks on full pay

- id: au-probation
  question: How long is probation in Australia?
  expected_answer: Four months.
  evidence:
    - doc: countries.md
      text: Probation lasts four months.

- id: part-time
  question: How many hours a week count as part-time?
  expected_answer: Fewer than 32 hours a week.
  evidence:
    - doc: contracts.md
      text: Anyone contracted for fewer than 32 hours a week is part-time.

- id: working-pattern
  question: How often can I ask to change my working pattern?
  expected_answer: Twice a year.
  evidence:
    - doc: contracts.md
      text: You can ask to change your working pattern twice a year

- id: intern-pay
  question: What is the pay for interns?
  expected_answer: €2,300 a month.
  evidence:
    - doc: contracts.md
      text: The pay is €2,300 a month or the local equivalent.

- id: intern-days-off
  question: How many days off do interns get?
  expected_answer: Five days.
  evidence:
    - doc: contracts.md
      text: You get five days off during the placement.

- id: intern-production
  question: Can interns get access to production systems?
  expected_answer: No, access to production systems is not granted.
  evidence:
    - doc: contracts.md
      text: Access to production systems is not granted

- id: intern-applications
  question: When do applications for intern placements close?
  expected_answer: At the end of January.
  evidence:
    - doc: contracts.md
      text: Applications close at the end of January.

- id: apprentice-pay
  question: What pay do apprentices start on?
  expected_answer: €1,700 a month.
  evidence:
    - doc: contracts.md
      text: The pay starts at €1,700 a month and rises every six months.

- id: apprentice-college
  question: Which day do apprentices spend at college?
  expected_answer: Every Thursday.
  evidence:
    - doc: contracts.md
      text: Every Thursday is spent at college

- id: contractor-limit
  question: How long may a contractor's engagement last?
  expected_answer: Up to eighteen months.
  evidence:
    - doc: contracts.md
      text: An engagement may last up to eighteen months

- id: contractor-invoice
  question: By when should a contractor send an invoice?
  expected_answer: By the fifth of the month.
  evidence:
    - doc: contracts.md
      text: Send your invoice to accounts payable by the fifth of the month.

- id: contractor-laptop
  question: Do contractors get a laptop?
  expected_answer: No, you bring your own laptop.
  evidence:
    - doc: contracts.md
      text: You bring your own laptop, and reach our systems through the virtual desktop.

- id: seasonal-pay
  question: What is the hourly pay for seasonal warehouse staff?
  expected_answer: €17 an hour, and a quarter more for nights.
  evidence:
    - doc: contracts.md
      text: The pay is €17 an hour, with a quarter more for nights.

- id: trip-approval
  question: When does a trip need approval from my head of department?
  expected_answer: When it will cost more than €1,500.
  evidence:
    - doc: travel.md
      text: A trip that will cost more than €1,500 in all needs approval from your head of department.

- id: premium-economy
  question: When can I fly premium economy?
  expected_answer: When a single leg is longer than seven hours.
  evidence:
    - doc: travel.md
      text: Premium economy is allowed when a single leg is longer than seven hours.

- id: flight-booking
  question: How far ahead should I book flights?
  expected_answer: At least 21 days ahead.
  evidence:
    - doc: travel.md
      text: Book at least 21 days ahead where you can.

- id: first-class
  question: Can I travel first class on the train?
  expected_answer: Yes, on trips of more than three hours, if you intend to work.
  evidence:
    - doc: travel.md
      text: First class is allowed on trips of more than three hours, if you intend to work.

- id: mileage
  question: What do you pay per kilometre if I drive my own car?
  expected_answer: €0.38 per kilometre.
  evidence:
    - doc: travel.md
      text: We pay €0.38 per kilometre, plus parking and tolls.

- id: rental-insurance
  question: Should I take the extra insurance on a rental car?
  expected_answer: "No, decline it: our own policy covers damage."
  evidence:
    - doc: travel.md
      text: Decline the extra insurance at the counter, since our own policy covers damage.

- id: taxi-tips
  question: Can I claim the tip for a taxi?
  expected_answer: Yes, up to 15%.
  evidence:
    - doc: travel.md
      text: Tips of up to 15% can be claimed.

- id: hotel-london
  question: What is the hotel limit per night in London?
  expected_answer: €230.
  evidence:
    - doc: travel.md
      text: "| London | €230 | €70 |"

- id: hotel-tokyo
  question: How much can a hotel in Tokyo cost?
  expected_answer: €180 per night.
  evidence:
    - doc: travel.md
      text: "| Tokyo | €180 | €52 |"

- id: meals-singapore
  question: How much can I spend on meals per day in Singapore?
  expected_answer: €58.
  evidence:
    - doc: travel.md
      text: "| Singapore | €240 | €58 |"

- id: staying-with-friends
  question: Can I claim anything if I stay with friends?
  expected_answer: Yes, €35 a night towards a gift or dinner for your host.
  evidence:
    - doc: travel.md
      text: If you stay with friends or family instead, you may claim €35 a night towards a gift or dinner for your host.

- id: claim-deadline
  question: How long do I have to submit an expense claim?
  expected_answer: 45 days from the purchase.
  evidence:
    - doc: travel.md
      text: Submit the claim within 45 days of the purchase.

- id: lost-receipt
  question: What do I do if I have lost a receipt?
  expected_answer: Fill in the missing receipt declaration.
  evidence:
    - doc: travel.md
      text: If you have lost a receipt, fill in the missing receipt declaration

- id: card-limit
  question: What is the monthly limit on a company card?
  expected_answer: €4,000.
  evidence:
    - doc: travel.md
      text: The monthly limit is €4,000.

- id: card-stolen
  question: What should I do if my company card is stolen?
  expected_answer: Freeze it in the banking app and call the finance team.
  evidence:
    - doc: travel.md
      text: If it is lost or stolen, freeze it in the banking app and then call the finance team.

- id: supplier-gift
  question: Can I accept a gift from a supplier?
  expected_answer: Yes, if it is worth less than €60.
  evidence:
    - doc: travel.md
      text: You may accept a gift from a supplier if it is worth less than €60.

- id: laptop-replaced
  question: How often are laptops replaced?
  expected_answer: Every three years.
  evidence:
    - doc: security.md
      text: It is replaced every three years

- id: laptop-stolen
  question: My laptop was stolen. What should I do?
  expected_answer: Ring the security hotline within two hours.
  evidence:
    - doc: security.md
      text: If it is lost or stolen, ring the security hotline within two hours, at any time of day.

- id: phone-replaced
  question: How often is a work phone replaced?
  expected_answer: Every four years.
  evidence:
    - doc: security.md
      text: It is replaced every four years

- id: phone-lost
  question: What do I do about a lost phone?
  expected_answer: Erase it from the device portal and tell IT by the next working day.
  evidence:
    - doc: security.md
      text: If it is lost or stolen, erase it from the device portal and tell IT by the next working day.

- id: badge-cost
  question: What does a replacement badge cost?
  expected_answer: The first is free and later ones cost €15.
  evidence:
    - doc: security.md
      text: The first replacement is free and later ones cost €15.

- id: password-length
  question: How long must a password be?
  expected_answer: At least 16 characters.
  evidence:
    - doc: security.md
      text: Passwords must be at least 16 characters long

- id: lockout
  question: How many failed attempts lock my account?
  expected_answer: Five failed attempts.
  evidence:
    - doc: security.md
      text: After five failed attempts an account is locked for half an hour.

- id: confidential-sharing
  question: What is needed to share confidential information outside the company?
  expected_answer: A signed non-disclosure agreement.
  evidence:
    - doc: security.md
      text: Sharing it outside the company needs a signed non-disclosure agreement.

- id: restricted-storage
  question: Where may restricted information be stored?
  expected_answer: Only in the vault.
  evidence:
    - doc: security.md
      text: It may be stored only in the vault, where every access is logged.

- id: keep-applications
  question: How long do we keep unsuccessful job applications?
  expected_answer: 9 months.
  evidence:
    - doc: security.md
      text: "| Unsuccessful job applications | 9 months | People team |"

- id: keep-recordings
  question: How long are meeting recordings kept?
  expected_answer: 60 days.
  evidence:
    - doc: security.md
      text: "| Meeting recordings | 60 days | IT |"

- id: clicked-link
  question: I clicked a link in a suspicious message. What now?
  expected_answer: Disconnect from the network and ring the security hotline.
  evidence:
    - doc: security.md
      text: If you have already clicked a link, disconnect from the network and ring the security hotline.

- id: guest-wifi
  question: Where do I find the guest wifi password?
  expected_answer: It is shown at the front desk.
  evidence:
    - doc: security.md
      text: The guest wifi password changes every Monday and is shown at the front desk.

- id: rota-start
  question: When do engineers join an on-call rota?
  expected_answer: After six months with the company.
  evidence:
    - doc: oncall.md
      text: Engineers join a rota after six months with the company

- id: platform-allowance
  question: What is the allowance for a shift on the platform rota?
  expected_answer: €450 a shift.
  evidence:
    - doc: oncall.md
      text: The allowance is €450 a shift.

- id: field-shift
  question: How long does a field service shift last?
  expected_answer: Four days.
  evidence:
    - doc: oncall.md
      text: A shift lasts four days, with the handover at the depot.

- id: support-allowance
  question: What allowance does customer support get for an on-call shift?
  expected_answer: €210 a shift.
  evidence:
    - doc: oncall.md
      text: The allowance is €210 a shift.

- id: woken
  question: What happens if I am woken after midnight while on call?
  expected_answer: Take the following morning off.
  evidence:
    - doc: oncall.md
      text: If you are woken between midnight and 6:00, take the following morning off.

- id: critical-response
  question: How quickly must we respond to a critical incident?
  expected_answer: Within 10 minutes.
  evidence:
    - doc: oncall.md
      text: Respond within 10 minutes, day or night.

- id: critical-review
  question: When is the written review of a critical incident due?
  expected_answer: Within three working days.
  evidence:
    - doc: oncall.md
      text: A written review is due within three working days.

- id: major-status
  question: How often do we update the status page in a major incident?
  expected_answer: Every two hours.
  evidence:
    - doc: oncall.md
      text: Update the status page every two hours.

- id: minor-response
  question: How soon must I respond to a minor incident?
  expected_answer: By the end of the next working day.
  evidence:
    - doc: oncall.md
      text: Respond by the end of the next working day.

- id: home-office
  question: How much can I spend on my home office?
  expected_answer: €700 in your first year and €200 in each year after that.
  evidence:
    - doc: benefits.md
      text: You can spend €700 in your first year and €200 in each year after that.

- id: learning
  question: How much can I spend on courses and books?
  expected_answer: €1,400 a year.
  evidence:
    - doc: benefits.md
      text: You can spend €1,400 a year on courses, books, exams and conference tickets.

- id: gym
  question: Does the company pay for a gym?
  expected_answer: Yes, you can spend €45 a month.
  evidence:
    - doc: benefits.md
      text: You can spend €45 a month on a gym, sports club, massage or meditation app.

- id: season-ticket
  question: How much of my season ticket is refunded?
  expected_answer: 75%.
  evidence:
    - doc: benefits.md
      text: We refund 75% of a public transport season ticket.

- id: core-hours
  question: What are the core hours?
  expected_answer: 10:00 to 15:00 in your team's time zone.
  evidence:
    - doc: benefits.md
      text: Core hours are 10:00 to 15:00 in your team's time zone

- id: work-abroad
  question: For how many days can I work from another country?
  expected_answer: Up to 25 days a year.
  evidence:
    - doc: benefits.md
      text: You may work from another country for up to 25 days a year.

- id: wedding
  question: How many paid days do I get for my wedding?
  expected_answer: 3 days.
  evidence:
    - doc: benefits.md
      text: "| Your own wedding | 3 | Your manager |"

- id: sabbatical
  question: When can I take a sabbatical, and for how long?
  expected_answer: After five years, for eight weeks on full pay.
  evidence:
    - doc: benefits.md
      text: After five years with the company you can take eight weeks off on full pay.

- id: counselling
  question: How many free counselling sessions can I have?
  expected_answer: Ten a year.
  evidence:
    - doc: benefits.md
      text: You and anyone in your household can have ten free sessions a year with an independent counsellor.

- id: raises
  question: When do raises take effect?
  expected_answer: On 1 June.
  evidence:
    - doc: benefits.md
      text: Salaries are reviewed once a year, and raises take effect on 1 June.

- id: promotion
  question: What does a case for promotion need?
  expected_answer: A two-page summary of your work, feedback from three colleagues and a statement from your manager.
  evidence:
    - doc: benefits.md
      text: "- a two-page summary of your work - feedback from three colleagues, one of them in another team - a statement from your manager"

- id: referral
  question: How much do I receive for a referral?
  expected_answer: €2,500.
  evidence:
    - doc: benefits.md
      text: If someone you recommend is hired, you receive €2,500.

- id: vesting
  question: Over how many years do share options vest?
  expected_answer: Over four years.
  evidence:
    - doc: benefits.md
      text: It vests over four years, with nothing vesting before the first anniversary.

- id: anonymous
  question: How can I raise a concern anonymously?
  expected_answer: Use the speak-up line.
  evidence:
    - doc: benefits.md
      text: To stay anonymous, use the speak-up line, which is run by an outside law firm.
