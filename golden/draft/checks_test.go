package draft

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
)

func lastFact(t *testing.T, text string) fact {
	facts := newSource(strategies.Document{ID: "guide/library.md", Text: text}).facts
	require.NotEmpty(t, facts)
	return facts[len(facts)-1]
}

func TestChecks(t *testing.T) {
	const (
		english = "Ada Holm founded the town library in 1911. Members of the library may not borrow more than twelve books at any one time."
		table   = "| Room | Seats | Hourly rent |\n|---|---|---|\n| Attic | 8 | 12 euros |\n| Cellar hall | 40 | 30 euros |"
		german  = "Die Stadtbücherei wurde im Jahr 1911 von Ada Holm gegründet und liegt seither am alten Markt neben dem Rathaus. " +
			"Mitglieder der Bücherei dürfen höchstens zwölf Bücher zur selben Zeit ausleihen und müssen sie nach vier Wochen zurückgeben."
		fines   = "A late book costs 20 cents a day at every branch. A late film costs 90 cents a day at every branch."
		struck  = "The season ticket costs ~~60 euros~~ 45 euros for adults. Children pay half of the price of a season ticket."
		specs   = "- Battery life up to 14 hours on a single charge\n- Bright 13 inch display, 500 nits, true colour, low glare\n- Weight 1.2 kg including battery, stand, pen\n- Memory 16 GB, storage 512 GB, two fast ports\n- Battery: 58 Wh"
		chinese = "市图书馆由霍尔姆于1911年创办。图书馆的会员每次最多可以借阅十二本书。"
	)
	for _, c := range []struct {
		text, question, answer string
		want                   flaw
	}{
		{english, "What is the loan limit for a library member?", "twelve books", ""},
		{english, "Who started the town's library?", "Ada Holm", ""},
		{english, "How long does it take a member to borrow books?", "one time", ""},
		{english, "Who founded the library after the passage of the act?", "Ada Holm", ""},
		{english, "When did Ada Holm found her library?", "1911", ""},
		{english, "According to the text, who founded the library?", "Ada Holm", pointsAtPassage},
		{english, "Who is named in the passage as the library's founder?", "Ada Holm", pointsAtPassage},
		{english, "Who founded the library, based on the provided context?", "Ada Holm", pointsAtPassage},
		{english, "Which library founder is mentioned?", "Ada Holm", pointsAtPassage},
		{english, "What is the loan limit in library.md?", "twelve books", pointsAtPassage},
		{english, "When did she found the library?", "1911", noSubject},
		{english, "Who founded this library?", "Ada Holm", noSubject},
		{english, "Who founded it?", "Ada Holm", noSubject},
		{english, "What is the capital of Peru?", "Lima", noSubject},
		{english, "Who may not borrow more than twelve books at any one time?", "Members", copied},
		{english, "Did Ada Holm start the library?", "Ada Holm", givenAway},
		{english, "Did Ada Holm start the library?", "Yes", notBorneOut},
		{english, "When was the library started?", "1912", notBorneOut},
		{english, "Who started the library?", "Ada Berg", notBorneOut},
		{english, "What is the library's rule on loans?", "Members may borrow more than twelve books at any one time.", notBorneOut},
		{english, "Who started the library?", "I cannot tell.", notBorneOut},
		{english, "Who started the library?", "", notBorneOut},
		{english, "", "", nothingToAsk},
		{english, "谁创办了图书馆？", "Ada Holm", otherLanguage},
		{table, "What does an hour in the cellar hall cost?", "30 euros", ""},
		{table, "What does an hour in the cellar hall cost?", "35 euros", notBorneOut},
		{table, "What does an hour in the cellar hall cost?", "12 euros", notBorneOut},
		{table, "What does an hour in the attic cost?", "30 euros", notBorneOut},
		{fines, "What is the daily fine for a late film?", "90 cents", ""},
		{fines, "What is the daily fine for a late film?", "20 cents", notBorneOut},
		{struck, "What is the price of a season ticket?", "60 euros", notBorneOut},
		{specs, "What is the capacity of the battery?", "58 Wh", ""},
		{"Q: Do you ship to Canada?\n\nA: Yes, for $15.", "What does delivery to Canada cost?", "$15", ""},
		{english, "According to the text when was the library started?", "1911", pointsAtPassage},
		{english, "Who started the library, based on its background information?", "Ada Holm", pointsAtPassage},
		{german, "Wann wurde er gegründet?", "1911", noSubject},
		{german, "Quand la Stadtbücherei a-t-elle été fondée ?", "1911", otherLanguage},
		{chinese, "他是哪一年创办图书馆的？", "1911年", noSubject},
		{german, "Wer hat die Stadtbücherei ins Leben gerufen?", "Ada Holm", ""},
		{german, "Wer hat laut Text die Stadtbücherei gegründet?", "Ada Holm", pointsAtPassage},
		{german, "Who founded the Stadtbücherei?", "Ada Holm", otherLanguage},
		{chinese, "市图书馆是哪一年建立的？", "1911年", ""},
		{chinese, "根据文本，市图书馆是哪一年建立的？", "1911年", pointsAtPassage},
		{chinese, "When was the library founded?", "1911", otherLanguage},
	} {
		assert.Equal(t, c.want, check(t, c.question, c.answer, lastFact(t, c.text)), "%s %s", c.question, c.answer)
	}
}

func TestTheQuoteIsTheSentenceThatAnswers(t *testing.T) {
	f := lastFact(t, "The museum opened in 1911 beside the river. The library was founded in 1911 as well. Both buildings were rebuilt after a fire.")
	for question, want := range map[string]string{
		"When did the museum open?":     "The museum opened in 1911 beside the river.",
		"When was the library started?": "The library was founded in 1911 as well.",
	} {
		quotes, err := quotesFor(t.Context(), question, "1911", []fact{f})
		require.NoError(t, err)
		assert.Equal(t, want, quotes[0].text())
	}
}

func TestOnlyAClearLanguageIsNamed(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"Die Bücherei ist von Montag bis Freitag geöffnet, und das Ausleihen ist für Kinder kostenlos.", "German"},
		{"La bibliothèque est ouverte du lundi au vendredi, et le prêt est gratuit pour les enfants.", "French"},
		{"La biblioteca abre de lunes a viernes, y el préstamo es gratuito para los niños del barrio.", "Spanish"},
		{"The library is open from Monday to Friday, and loans are free for the children of the town.", ""},
		{"De bibliotheek is van maandag tot vrijdag open, het lenen van boeken is voor kinderen in de stad gratis.", ""},
		{"La biblioteca del barri obre de dilluns a divendres, i el préstec es fa en una sala de la planta baixa.", ""},
		{"A biblioteca abre de segunda a sexta, e o empréstimo é gratuito para as crianças que moram no bairro.", ""},
		{"La biblioteca è aperta dal lunedì al venerdì, e il prestito è gratuito per i bambini del quartiere.", ""},
	} {
		assert.Equal(t, c.want, foreignLanguageOf(lastFact(t, strings.Repeat(c.text+" ", 3))), c.text)
	}
}

func TestAQuoteStaysInItsParagraph(t *testing.T) {
	f := lastFact(t, "The council regulates every library in the county today.\n\nMonks copied books by hand in medieval abbeys.")
	assert.NotContains(t, bestQuote(f, termsOf("Who regulated libraries in medieval abbeys, with books copied by hand?"), termsOf("council")).text(), "\n")
}

func TestEachOfTwoQuotesHoldsOnlyItsPart(t *testing.T) {
	const swim, lessons = "A single swim for an adult costs 6 euros.", "Lessons for children start at the age of five."
	facts := []fact{lastFact(t, swim+" Children under the age of four swim for free."), lastFact(t, lessons)}
	quotes, err := quotesFor(t.Context(), "What does an adult pay to swim, and when can children take lessons?", "6 euros, and at the age of five.", facts)
	require.NoError(t, err)
	require.Len(t, quotes, 2)
	assert.Equal(t, []string{swim, lessons}, []string{quotes[0].text(), quotes[1].text()})
}

func TestOnlyStatementsAreFacts(t *testing.T) {
	src := newSource(strategies.Document{ID: "a.mdx", Text: `---
description: Front matter that is long enough to be a fact
---
import Tabs from '@theme/components/navigation/Tabs';

# A heading that is long enough to be a fact

Short. Is a question that is long enough a fact? The reading room stays open
until nine on Thursdays. To renew a loan, run this command:

` + "```\nrenew --all the loans that are due in the coming week\n```" + `

- [A link to another page of the same manual](other.md)
- Lost cards are replaced for a fee of five euros

| Room | Seats |
|---|---|
| Cellar hall | 40 |
`})
	var facts []string
	for _, f := range src.facts {
		facts = append(facts, f.text())
	}
	assert.Equal(t, []string{
		"The reading room stays open\nuntil nine on Thursdays.", "- Lost cards are replaced for a fee of five euros", "| Cellar hall | 40 |",
	}, facts)
	assert.Contains(t, src.facts[2].background(), "| Room | Seats |")
	assert.Equal(t, "a.mdx > A heading that is long enough to be a fact", src.facts[0].title())
}
