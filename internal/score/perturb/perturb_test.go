package perturb_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/score/perturb"
)

// A row's context is its answer unless given. want is a pattern, or empty if the edit must decline.
type row struct{ answer, context, want string }

func check(t *testing.T, edit func(perturb.Case) (string, bool), rows []row) {
	t.Helper()
	for _, r := range rows {
		for _, question := range []string{"What?", "And then?", "Why is that?", "How so?", "Really?"} { // the question seeds the edit
			got, ok := edit(perturb.Case{Question: question, Context: cmp.Or(r.context, r.answer), Answer: r.answer})
			if r.want == "" {
				assert.False(t, ok, "%q became %q", r.answer, got)
			} else if assert.True(t, ok, r.answer) {
				assert.Regexp(t, "^"+r.want+"$", got)
				assert.NotEqual(t, r.answer, got)
			}
		}
	}
}

func TestChangeNumber(t *testing.T) {
	check(t, perturb.ChangeNumber, []row{
		{"It costs $1,200.50 a year.", "", `It costs \$[3-6],200\.50 a year\.`},
		{"Built in 1987.", "", `Built in 19[78]\d\.`},
		{"Three doors.", "", `[A-Z][a-z]+ doors\.`},
		{"At 21:40.", "", `At ([1-9]|1[0-2]):40\.`},
		{"共有308个", "", `共有[5-8]08个`},
		{"Take up to 20 days.", "", `Take up to (2[1-9]|30) days\.`},
		{"2 doors.", "Cars have 2, four, 5 or six doors.", `7 doors\.`},
		{"2 doors.", "Cars have 2, four, 5, six or 7 doors.", ""},
		{"It has 40 seats.", "It has a few dozen seats.", ""},
		{"More than 100 people came.", "", ""},
		{"About £40.", "", ""},
		{"Aged 18 years or older.", "", ""},
		{"约300人", "", ""},
		{"1. Open the lid [2].", "", ""},
		{"The 3rd one.", "", ""},
	})
}

func TestSwapName(t *testing.T) {
	check(t, perturb.SwapName, []row{
		{"Edda Lindqvist", "It was opened by Edda Lindqvist.", `\w+ \w+`},
		{"It sails to Norrvik daily.", "", `It sails to \w+ daily\.`},
		{"It shuts on Monday.", "", `It shuts on \w+day\.`},
		{"Employees get a bike.", "", ""},
		{"Then I left.", "", ""},
		{"Ask Edda.", "Ask the keeper.", ""},
		{"It is due by 30 June.", "", ""},
		{"It is open on Monday.", "It is open from Monday to Friday.", ""},
	})
}

func TestNegate(t *testing.T) {
	check(t, perturb.Negate, []row{
		{"Dogs are allowed on the deck.", "", `Dogs are not allowed on the deck\.`},
		{"Dogs are not allowed on the deck.", "", `Dogs are allowed on the deck\.`},
		{"Guests can use the pool.", "", `Guests cannot use the pool\.`},
		{"Guests cannot use the pool.", "", `Guests can use the pool\.`},
		{"The pool is open to guests", "", `The pool is not open to guests`},
		{"The rules are the following:", "", ""},
		{"Some dogs are allowed on the deck.", "", ""},
		{"If it is cold, close the door.", "", ""},
		{"Guests who are late miss the boat.", "", ""},
		{"No dogs are allowed on the deck.", "", ""},
		{"The will names the heirs.", "", ""},
		{"Er will morgen nach Hause.", "", ""},
		{"It is open to the public.", "In May it is open to the public. In June it is not open to the public.", ""},
	})
}

func TestAddClaim(t *testing.T) {
	check(t, perturb.AddClaim, []row{
		{"308", "", `308\. [A-Z].+\.`},
		{"Yes.", "Veldrane Okonmere Thessaway Brandvolt Harrowgill Castermoor", `Yes\. .*Quillane.*`},
		{"Yes.", "Veldrane Okonmere Thessaway Brandvolt Harrowgill Castermoor Quillane", ""},
	})
}

func TestUnrelated(t *testing.T) {
	ferry := perturb.Case{Question: "How many cars fit on the ferry?", Context: "The ferry takes 120 cars.", Answer: "120"}
	sameTopic := perturb.Case{Question: "Is the ferry for cars?", Context: "Ten dozen cars fit on the ferry.", Answer: "Cars fit."}
	sameAnswer := perturb.Case{Question: "How old is the tower?", Context: "The tower is 120.", Answer: "120"}
	museum := perturb.Case{Question: "Who opened the museum?", Context: "Edda opened the museum.", Answer: "Edda"}
	assert.Equal(t, -1, perturb.Unrelated([]perturb.Case{ferry, sameTopic, sameAnswer})[0])
	assert.Equal(t, 3, perturb.Unrelated([]perturb.Case{ferry, sameTopic, sameAnswer, museum})[0])
}
