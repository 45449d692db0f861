package suite

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func staleQuote(t *testing.T, c testkit.Checkout) {
	for filter, questions := range map[string]int{"": 14, "/one": 7, "/one/^a$": 1, "/none": 0} {
		out := c.Fail("-test.run=TestEditedDocument" + filter)
		assert.Equal(t, 1, strings.Count(out, `{"doc": "ferry.md", "text": "The ferry leaves at nine."}`), out)
		assert.Equal(t, questions, strings.Count("\n"+out, "\nasked "), out)
	}
}
