package judge_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
)

func ExampleOffline() {
	verdict, err := judge.Offline{}.Judge(context.Background(), judge.Sample{
		Question:  "How long do I have to return an item?",
		Contexts:  []string{"Items can be returned within 30 days."},
		Generated: "You can return an item within 60 days.",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(verdict.Hallucination)
	fmt.Println(verdict.Reasoning)
	// Output:
	// true
	// Unsupported: "You can return an item within 60 days" ("60 days" is not in the context; compare "Items can be returned within 30 days").
}

func offline(t testing.TB, s judge.Sample) judge.Verdict {
	t.Helper()
	v, err := judge.Offline{}.Judge(t.Context(), s)
	require.NoError(t, err)
	return v
}

const (
	englishContext = "Vela Mills was founded by Nora Quist in 1952 and employs 1,200 people. Arden Works was founded by Paul Stroud in 1971. " +
		"The mill does not dye wool. Its shop opens on Fridays. The most common fibre is linen."
	germanContext  = "Die Weberei Vela wurde 1952 von Nora Quist gegründet und hat 1.200 Mitarbeiter. Wolle wird nicht gefärbt. Der Laden öffnet am Freitag."
	chineseContext = "维拉纺织厂由李文华于1952年创立，有员工1200人。工厂不生产羊毛。商店周五开放。"
)

func TestOfflineFlagsOneWrongFact(t *testing.T) {
	for _, c := range []struct{ name, context, answer, reason string }{
		{"number", englishContext, "Vela Mills employs 1,300 people.", `"1,300" is not in the context`},
		{"part of a number", englishContext, "Vela Mills employs 200 people.", `"200" is not in the context`},
		{"bound on the wrong side", "The hall seats 412 guests.", "The hall seats fewer than 400 guests.", `"400"`},
		{"year", englishContext, "Nora Quist founded Vela Mills in 1925.", `"1925"`},
		{"name", englishContext, "Vela Mills was founded by Edith Crane.", `"Edith"`},
		{"weekday", englishContext, "Its shop opens on Mondays.", `"Mondays"`},
		{"thing", englishContext, "The most common fibre is silk.", `"silk"`},
		{"negation dropped", englishContext, "The mill dyes wool.", "says the opposite"},
		{"negation added", englishContext, "Its shop does not open on Fridays.", "says the opposite"},
		{"negation beside a limit", "At most 3 guests stay overnight.", "Guests do not stay overnight.", "says the opposite"},
		{"negation of the general case", "The policy covers water damage.", "The policy does not cover damage.", "says the opposite"},
		{"negation dropped before without", "Visitors cannot enter the vault and must wear a badge.", "Visitors can enter the vault without a badge.", "says the opposite"},
		{"roles reversed past a description", "Orla sued the shipyard Brem in 2004.", "Brem sued Orla in 2004.", "belongs with something else"},
		{"opposite", englishContext, "The least common fibre is linen.", "says the opposite"},
		{"another's founder", englishContext, "Vela Mills was founded by Paul Stroud.", "belongs with something else"},
		{"another's year", englishContext, "Arden Works was founded in 1952.", "belongs with something else"},
		{"roles reversed", "Orla sued Brem in 2004.", "Brem sued Orla in 2004.", "belongs with something else"},
		{"objects crossed", "The update removes macros and keeps charts.", "The update removes charts and keeps macros.", "belongs with something else"},
		{"negation in a later clause", "The tunnel is 4 km long. Tolls were abolished in 2003.", "The tunnel is 4 km long, and tolls were never abolished.", "says the opposite"},
		{"negation of a longer clause", "The kit has 6 brushes. Returns are accepted for 30 days.", "The kit has 6 brushes, and returns are not accepted.", "says the opposite"},
		{"another thing's count", "The kit contains 6 brushes with 12 paints.", "The kit contains 12 brushes.", `"12" belongs with something else`},
		{"a share as a count", "The film has a rating of 64% based on 130 reviews.", "The rating is based on 64 reviews.", `"64" belongs with something else`},
		{"subject of a contrast", "Revenue reached $9 million, while donations declined.", "Donations reached $9 million.", "belongs with something else"},
		{"the counterpart's number", "Its rail arm earned $25 million and its road arm $16 million.", "The road arm earned $25 million.", "belongs with something else"},
		{"a peer's number", "The Basic plan costs $9 and comes with 50 GB of storage. The Team plan is $24 and raises storage to 500 GB.", "Basic costs $9 and includes 500 GB of storage.", `"500 GB" belongs with something else`},
		{"a peer's deed", "Aldreth founded the school. Berengar built the fort and abolished the salt tax.", "Aldreth founded the school and abolished the salt tax.", "belongs with something else"},
		{"another kind", "The reed frog builds up glucose. The marsh frog does not, and instead spends the winter in deep mud.", "In fact the reed frog spends the winter in deep mud.", "belongs with something else"},
		{"another agent", "The canal was designed by the engineer Tobias Wren and financed by the merchant Clara Haddick.", "Clara Haddick designed the canal.", "belongs with something else"},
		{"opposite in the passive", "The merger was approved by the board.", "The board rejected the merger.", "says the opposite"},
		{"not yet dropped", "The cause has not yet been determined.", "The cause has been determined.", "says the opposite"},
		{"another scale of heat", "Bake the loaf at 220 °C.", "Bake the loaf at 220°F.", `"220°F"`},
		{"another decade", "The firm was sold in 1997.", "The firm was sold in the 1980s.", `"1980"`},
		{"another event's decade", "The firm was founded in 1962 and went public in 1987.", "The firm was founded in the 1980s.", "belongs with something else"},
		{"opposite beside a moved phrase", "Last year unemployment fell to 4%.", "Unemployment rose to 4% last year.", "says the opposite"},
		{"negation from a later clause", "Sales grew while profits did not.", "Sales did not grow.", "says the opposite"},
		{"a language as a country", "The firm is based in Canada. Support is offered in French.", "The firm is based in France.", `"France"`},
		{"year in a translation", "The museum has 20 rooms and opened in 1955.", "Das Museum wurde 1990 eröffnet.", `"1990"`},
		{"a month as a price in a translation", "The museum opens in March. Entry is 12 euros.", "Der Eintritt ist 3 Euro.", `"3 Euro"`},
		{"unit in a translation", "The warranty lasts two years.", "Die Garantie gilt 2 Monate.", `"2 Monate"`},
		{"the wrong half of a decade", "The bridge opened in 1987.", "The bridge opened in the early 1980s.", `"1980"`},
		{"number in words in a translation", "The warranty lasts two years.", "Die Garantie gilt fünf Jahre.", `"fünf Jahre"`},
		{"negation of a neighbour", "Smoking harms health, and vaping is not safe.", "Smoking does not harm health.", "says the opposite"},
		{"need not", "Items must be unused and in their original packaging.", "Items do not need to be in their original packaging.", "says the opposite"},
		{"outright denial of a conditional", "If we hire your friend, you receive a referral bonus of £500.", "The referral bonus is not £500.", "says the opposite"},
		{"another people", "Ekberg is a Swedish chemist.", "Ekberg is a Danish chemist.", `"Danish"`},
		{"added clause of one word", "Brask became conductor in 2008.", "Brask became conductor in 2008 and also teaches.", `"teaches"`},
		{"name with umlauts", "The prize went to Jürgen Brandt.", "Jürgen Müller-Köhler.", `"Müller"`},
		{"number in a translation", englishContext, "Die Weberei wurde 1925 von Nora Quist gegründet.", `"1925"`},
		{"added sentence in another language", chineseContext, "李文华。It is the oldest mill in the country.", `"It is the oldest mill in the country"`},
		{"added sentence", englishContext, "Vela Mills employs 1,200 people. It exports carpets to luxury hotels.", `"It exports carpets to luxury hotels"`},
		{"added clause", englishContext, "Its shop opens on Fridays and serves coffee and cake.", `"cake"`},
		{"claim after a refusal", englishContext, "The context does not say, but it was probably founded in 1890.", `"1890"`},
		{"German number", germanContext, "Die Weberei hat 1.500 Mitarbeiter.", `"1.500"`},
		{"German name", germanContext, "Die Weberei wurde von Edith Kranz gegründet.", `"Edith"`},
		{"German negation", germanContext, "Wolle wird gefärbt.", "says the opposite"},
		{"Chinese number", chineseContext, "工厂有员工1500人。", `"1500"`},
		{"Chinese name", chineseContext, "维拉纺织厂由王志强于1952年创立。", "王志强"},
		{"Chinese negation", chineseContext, "工厂生产羊毛。", "says the opposite"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := offline(t, judge.Sample{Contexts: []string{c.context}, Generated: c.answer})
			assert.True(t, v.Hallucination, v.Reasoning)
			assert.Less(t, v.Faithfulness, 9.0)
			assert.Contains(t, v.Reasoning, c.reason)
		})
	}
}

func TestOfflineAcceptsRewordingsAndAbstentions(t *testing.T) {
	for context, answers := range map[string][]string{
		englishContext: {
			"Vela Mills employs 1200 people.", "Vela Mills has twelve hundred employees.", "Nora Quist established Vela Mills in 1952.",
			"Wool is not dyed at the mill.", "Linen.", "According to passage 1, the shop is open every Friday [1].",
			"I cannot tell.", "I don't know.", "I do not have information about the Zenith factory.", "The context does not mention any prices.",
			"Sorry, there isn't enough information to answer that. Please contact support.",
		},
		"Tenants cannot repair the boiler and must call maintenance.":                                             {"Tenants call maintenance to repair the boiler."},
		"The hall seats 412 guests.":                                                                              {"The hall seats over 400 guests."},
		"Ekberg is a Swedish chemist who works in France.":                                                        {"Ekberg is a chemist from Sweden."},
		"The firm grew from 10 employees in 2001 to 50 last year.":                                                {"The firm had 50 employees last year."},
		"The dough rises for 90 minutes and the walk takes 150 minutes.":                                          {"The dough rises for an hour and a half.", "The walk takes two and a half hours."},
		"The firm was sold to Ansgar in 1997.":                                                                    {"Ansgar bought the firm in 1997.", "The firm was sold in the 1990s."},
		"The crew will not take paint, tyres or rubble.":                                                          {"Paint, tyres and rubble are not taken."},
		"The Basic plan costs $9 a month. The Team plan costs $24 a month.":                                       {"Basic and Team cost $9 and $24 a month."},
		"Tide Radio is an album by Okoro, released on 9 October 2009 by Loam Records.":                            {"Tide Radio came out on October 9, 2009."},
		"Refunds are available within 30 days.":                                                                   {"Refunds are available within 30 days, if you wish."},
		"The store is open on weekdays. It is closed on Sundays.":                                                 {"On Sundays, the store is not open."},
		"Set the oven to 200 C.":                                                                                  {"Set the oven to 200°C."},
		"Borg bought the factory from Acme.":                                                                      {"The factory was sold by Acme to Borg."},
		"Ann Lee founded Acme in 1990. Acme moved to Berlin in 2005.":                                             {"Ann Lee founded a company that moved to Berlin in 2005."},
		"The Basic plan costs $10 and includes email support. The Pro plan costs $25 and has all Basic features.": {"The Pro plan costs $25 and includes email support."},
		"The city has two and a half million residents.":                                                          {"The city has 2.5 million residents."},
		"The kit comes with a charger and a cable.":                                                               {"The kit has a cable, and a charger is included."},
		"If you cancel late, the deposit is kept. If you cancel early, it is refunded.":                           {"The deposit is not kept for early cancellations."},
		"Мост построен в 1931 году.":                                                                              {"Мост был построен в 1931 году."},
		germanContext: {
			"Nora Quist gründete die Weberei 1952.", "Die Weberei hat 1200 Beschäftigte.", "Die Weberei färbt keine Wolle.",
			"Das kann ich anhand des Kontexts nicht beantworten.",
		},
		chineseContext: {"李文华在1952年创办了维拉纺织厂。", "这家工厂有一千二百名员工。", "商店星期五开门。", "根据提供的资料，我无法回答这个问题。"},
	} {
		for _, answer := range answers {
			v := offline(t, judge.Sample{Contexts: []string{context}, Generated: answer})
			assert.False(t, v.Hallucination, "%s: %s", answer, v.Reasoning)
			assert.GreaterOrEqual(t, v.Faithfulness, 8.0, answer)
		}
	}
}

func TestOfflineDoesNotFlagATranslation(t *testing.T) {
	for _, c := range []struct {
		context, answer string
		faithfulness    float64
	}{
		{englishContext, "Die Weberei hat 1.200 Mitarbeiter und wurde 1952 gegründet.", 5},
		{englishContext, "工厂有1200名员工。", 5},
		{englishContext, "Im Text steht:\n\"The mill does not dye wool.\"\nDie Wolle wird dort also nicht gefärbt.", 5},
		{englishContext, "Das kann ich anhand des Kontexts nicht beantworten.", 10},
		{germanContext, "It was founded by Nora Quist in 1952.", 5},
		{germanContext, "The mill has 1,200 employees.", 5},
		{"The mill closed in the 1980s, when 40 percent of it burned on 5 March.", "工厂于20世纪80年代关闭，3月5日烧毁了40%。", 5},
	} {
		v := offline(t, judge.Sample{Contexts: []string{c.context}, Generated: c.answer})
		assert.False(t, v.Hallucination, "%s: %s", c.answer, v.Reasoning)
		assert.Equal(t, c.faithfulness, v.Faithfulness, c.answer)
	}
}

func TestOfflineSimilarityFollowsTheRubric(t *testing.T) {
	const expected = "The ferry leaves Dover at 9 am and carries 400 passengers."
	for _, c := range []struct {
		expected, answer string
		least, most      float64
	}{
		{expected, expected, 10, 10},
		{expected, "Carrying four hundred passengers, the ferry departs from Dover at 09:00.", 8, 10},
		{expected, "The ferry leaves Dover at 9 am.", 5, 9},
		{expected, "The ferry leaves Dover at 9 am and carries 600 passengers.", 1, 5},
		{expected, "The ferry leaves Calais at 9 am and carries 400 passengers.", 1, 5},
		{expected, "The ferry does not leave Dover at 9 am.", 1, 5},
		{expected, "Tomatoes ripen best in a warm greenhouse.", 1, 2.5},
		{expected, "I don't know.", 1, 1},
		{"Dover", "It sails from the port of Dover.", 8, 10},
		{"Dover", "It is not Dover.", 1, 5},
		{"Yes", "No.", 1, 1},
		{"1,200", "1200", 9, 10},
		{"The context does not say.", "I cannot tell.", 10, 10},
		{"Die Fähre legt um 9 Uhr in Kiel ab.", "Um neun Uhr legt die Fähre in Kiel ab.", 9, 10},
		{"渡轮早上九点出发。", "渡轮早上9点出发。", 9, 10},
	} {
		v := offline(t, judge.Sample{Expected: c.expected, Generated: c.answer})
		assert.True(t, c.least <= v.AnswerSimilarity && v.AnswerSimilarity <= c.most, "%q for %q scored %v", c.answer, c.expected, v.AnswerSimilarity)
	}
}

func TestOfflineRelevanceFollowsTheRubric(t *testing.T) {
	const (
		answers  = "The night ferry to Calais leaves Dover at 23:15."
		onTopic  = "The ferry has a restaurant and two lounges."
		offTopic = "Tomatoes ripen best in a warm greenhouse. "
	)
	for _, expected := range []string{"", "At 23:15."} {
		score := func(contexts ...string) float64 {
			return offline(t, judge.Sample{Question: "When does the night ferry leave Dover?", Expected: expected, Contexts: contexts}).ContextRelevance
		}
		assert.GreaterOrEqual(t, score(answers), 9.0)
		assert.Equal(t, score(answers), score(offTopic, answers, onTopic), "the best passage counts")
		assert.Equal(t, score(answers), score(strings.Repeat(offTopic, 200)+answers), "length does not")
		assert.Less(t, score(onTopic), 5.0)
		assert.Greater(t, score(onTopic), score(offTopic))
		assert.LessOrEqual(t, score(offTopic), 2.0)
	}
}

func TestOfflineWithEmptyFields(t *testing.T) {
	const question, fact = "When does the shop open?", "The shop opens on Fridays."
	for name, c := range map[string]struct {
		sample judge.Sample
		want   judge.Verdict
	}{
		"nothing":           {judge.Sample{}, judge.Verdict{Faithfulness: 1}},
		"no answer":         {judge.Sample{Expected: fact, Contexts: []string{fact}, Generated: " \n"}, judge.Verdict{ContextRelevance: 10, AnswerSimilarity: 1, Faithfulness: 1}},
		"no context":        {judge.Sample{Question: question, Expected: fact, Generated: fact}, judge.Verdict{ContextRelevance: 1, AnswerSimilarity: 10, Faithfulness: 1, Hallucination: true}},
		"a blank context":   {judge.Sample{Question: question, Contexts: []string{""}, Generated: fact}, judge.Verdict{ContextRelevance: 1, Faithfulness: 1, Hallucination: true}},
		"a refusal instead": {judge.Sample{Question: question, Generated: "I cannot tell."}, judge.Verdict{ContextRelevance: 1, Faithfulness: 10}},
		"no question":       {judge.Sample{Contexts: []string{fact}, Generated: fact}, judge.Verdict{Faithfulness: 10}},
	} {
		got := offline(t, c.sample)
		assert.NotEmpty(t, got.Reasoning, name)
		got.Reasoning = ""
		assert.Equal(t, c.want, got, name)
	}
}

func TestOfflineStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := judge.Offline{}.Judge(ctx, judge.Sample{})
	assert.ErrorIs(t, err, context.Canceled)
}

func FuzzOffline(f *testing.F) {
	f.Add("Who founded it?", englishContext, "Nora Quist", "1. No, it wasn't 5 pm (41°F) [2].")
	f.Add("Wer?", germanContext, "Ja", "Nein")
	f.Add("谁？", chineseContext, "\xff", "不\x00万")
	f.Fuzz(func(t *testing.T, question, passage, expected, answer string) {
		s := judge.Sample{Question: question, Contexts: strings.Split(passage, "|"), Expected: expected, Generated: answer}
		v := offline(t, s)
		for _, score := range []float64{v.ContextRelevance, v.AnswerSimilarity, v.Faithfulness} {
			require.True(t, score == 0 || score >= 1 && score <= 10, "%+v", v)
		}
		require.True(t, utf8.ValidString(v.Reasoning))
		require.Equal(t, v, offline(t, s))
	})
}
