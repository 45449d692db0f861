//go:build scenario

package scenario

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// TestEditedDocument has one stale quote, an allowance for errors, and no gate.
func TestEditedDocument(t *testing.T) {
	s := suite()
	s.AllowFailed = len(s.Pairs)
	s.Docs = []strategies.Document{{ID: "ferry.md", Text: "The ferry leaves at nine."}}
	s.Pairs[1].Evidence = []golden.Evidence{{Text: "The ferry leaves at ten."}}
	s.Compare(t, map[string]evaltest.System{"one": system("one", ""), "two": system("two", "")})
}
