package answer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamedSourcesAreNoClaims(t *testing.T) {
	lower, open := "t"+fact[1:], strings.TrimSuffix(fact, ".")
	var texts []string
	for _, opening := range []string{
		"According to the scheme guide, ", "Going by the fare table, ", "The care guide says ", "Our appointments page shows that ", "I checked the roaming guide, and ",
		"As per the library's lending rules, ", "The Buds 2 manual states that ", "Per company policy, ", "As the product specs explain, ", "The install docs say: ",
		"According to our Terms and Conditions, ", "According to our terms of service, ", "According to the article on exports, ", `According to the help article "Exports", `,
	} {
		texts = append(texts, opening+lower)
	}
	for _, ending := range []string{
		", per our click-and-collect terms.", ", as stated in the referral scheme.", " as set out in the booking conditions.", ", says the Rewards card summary.",
		" according to the care guide.", " (tariff sheet).", ` (from the "Exports" article).`, " (see Returns).", " [Gift cards FAQ].", ". [Roles and billing]",
		` (Handbook, "Small appliances").`, " (K4 warranty terms).", " [Saltmere check-in times].", ".\nReference: Tallowdesk help, deleted projects",
		".\n(From the P30 error code list)", " — see the care guide.", ". I found this in the care guide.", ". The answer can be found in passage 2.", ". See our returns policy for more details.",
	} {
		texts = append(texts, open+ending)
	}
	for _, leadIn := range []string{"From the install guide:", "The gist:", "What to do:", "The essentials:", "Key points from the policy:", "The passages provide information about kettles."} {
		texts = append(texts, leadIn+"\n- "+fact)
	}
	for _, text := range texts {
		assert.Equal(t, Answer{Text: fact, Claims: []string{fact}}, Read(text), text)
	}
}

func TestWhatANamedSourceSaysIsKept(t *testing.T) {
	for text, want := range map[string]string{
		"The guide says to dock both earbuds.":                        "Dock both earbuds.",
		"The guide says that is possible.":                            "That is possible.",
		"The guide says no refunds are given.":                        "No refunds are given.",
		"It has single sign-on [1].":                                  "It has single sign-on.",
		"Reset it [here](https://example.com/r).":                     "Reset it here https://example.com/r.",
		"[https://example.com](https://example.com)":                  "https://example.com",
		"From the Settings page:\n- Click Export":                     "From the Settings page: Click Export",
		"Laut unseren Rückgabebedingungen beträgt die Frist 45 Tage.": "Die Frist beträgt 45 Tage.",
		"Die Frist beträgt laut unseren Lieferbedingungen 45 Tage.":   "Die Frist beträgt 45 Tage.",
		"Laut Handbuch können Sie es nicht waschen.":                  "Sie können es nicht waschen.",
		"Die Frist beträgt 45 Tage (siehe Rückgabe).":                 "Die Frist beträgt 45 Tage.",
		"Según nuestra página de envíos, tarda 7 días.":               "Tarda 7 días.",
		"La guía de equipaje dice que el límite es de 7 kg.":          "El límite es de 7 kg.",
		"Le guide d'entretien indique que la limite est de 7 kg.":     "La limite est de 7 kg.",
		"La limite est de 7 kg, d'après nos conditions générales.":    "La limite est de 7 kg.",
		"Réponse : Il est rouge.":                                     "Il est rouge.",
	} {
		assert.Equal(t, []string{want}, Read(text).Claims, text)
	}
}

func TestFactsThatLookLikeSourcesStay(t *testing.T) {
	for _, text := range []string{
		"The premium policy covers floods.", "The premium policy says floods are covered.", "Our guide meets you at the gate.", "Our guide shows you the cave.",
		"According to our 90-day returns policy, it is fine.", "According to our free shipping policy, it is fine.", "Bring the manual.",
		"It is red (free of charge).", "It is red [not refundable].", "It is red [Free shipping].", "[Out of stock]", "[Discontinued]", "Tap Menu, then [Sign out].",
		"The fee is set according to your plan.", "Fees are calculated according to the fee policy.", "It costs $5 per page.", "It costs $5, per page.", "It costs $5 per document.",
		"It costs $5 (per sheet).", "See a doctor.", "It hurts (see a doctor).", "Ask again (see Dr Lee).", "It has a gearbox (manual).", "Change it in the app (Billing page).",
		"From the Settings page, click Export.", "The Billing page shows your invoices.", "The Billing page does not show invoices.", "The policy says nothing is refundable.",
		"The documents contain personal data.", "The capital moved (Paris, 1889).", "It is booked (ref 48213).", "Reference: AB-1234", "Take the bus (line 12).",
		"Reset it online (https://example.com/r).", "Would you like me to apply the free upgrade?", "Source: free returns", "Laut Dr. Lee ist es sicher.",
		"[Contains nuts]", "[Made in China]", "[Subject to availability]", "It was late (weather conditions).", "You get a tour (audio guide).",
		"The old policy says you get 30 days.", "If it is broken, see the care guide.", "The guide says to the left is a door.",
	} {
		assert.Equal(t, Answer{Text: fact + "\n" + text, Claims: []string{fact, text}}, Read(fact+"\n"+text), text)
	}
	for _, whole := range []string{"Based on the fee table.", "[Home cover]"} {
		assert.Equal(t, []string{whole}, Read(whole).Claims)
	}
}

func TestRefusalsThatNameASourceOrGuess(t *testing.T) {
	for text, want := range map[string][]string{
		"The care guide doesn't mention dogs.":                    nil,
		"I looked at the care guide but it doesn't mention dogs.": nil,
		"I don't know. Please check our returns policy.":          nil,
		"I can't find that, it's probably free.":                  {"It's probably free."},
		"I can't find the fee so assume zero.":                    {"So assume zero."},
		"I don't know, or maybe 12 months.":                       {"Maybe 12 months."},
		"I don't know.\nSources:\n- Lifetime warranty plan":       {"Lifetime warranty plan"},
	} {
		got := Read(text)
		assert.Equal(t, want, got.Claims, text)
		assert.True(t, got.Refuses, text)
	}
}
