package draft_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/golden/draft"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// harbours returns documents in which every sentence gives the fare of a ferry with a name of its own.
func harbours(docs, sections, sentences int) (all []strategies.Document) {
	n := 0
	for d := range docs {
		var b strings.Builder
		for s := range sections {
			fmt.Fprintf(&b, "## Pier %d\n\n", s)
			for range sentences {
				n++
				fmt.Fprintf(&b, "A ticket for the ferry %s to %s costs %d euros on weekdays. ", name(n, "a"), name(n, "by"), 100+n)
			}
			b.WriteString("\n\n")
		}
		all = append(all, strategies.Document{ID: fmt.Sprintf("harbour%d.md", d), Text: b.String()})
	}
	return all
}

func name(n int, ending string) string {
	syllables := strings.Fields("ka lo mi nu pe ra so ti vu ze")
	word := "B"
	for _, digit := range fmt.Sprintf("%05d", n) {
		word += syllables[digit-'0']
	}
	return word + "r" + ending
}

var fareFact = regexp.MustCompile(`<fact>\nA ticket for the ferry (\w+) to (\w+) costs (\d+ euros)`)

// A request is what the scripted model is asked.
type request struct {
	kind  string     // "one", "both", "beyond" or "check"
	fares [][]string // of each fact: all of it, ferry, place and fare
	user  string
	n     int
}

func reply(question, answer string) string {
	text, _ := json.Marshal(map[string]string{"question": question, "answer": answer})
	return string(text)
}

// sound replies as a good model would to the facts of [harbours].
func sound(r request) string {
	switch r.kind {
	case "check":
		return `{"reasoning": "No passage names a captain.", "answered": false}`
	case "beyond":
		return reply(fmt.Sprintf("Who is captain of %s?", r.fares[0][1]), "")
	case "both":
		a, b := r.fares[0], r.fares[1]
		return reply(fmt.Sprintf("What are the fares of %s and of %s?", a[1], b[1]), fmt.Sprintf("%s costs %s. %s costs %s.", a[1], a[3], b[1], b[3]))
	}
	return reply(fmt.Sprintf("How much is a trip to %s on %s?", r.fares[0][2], r.fares[0][1]), r.fares[0][3])
}

func scripted(answer func(request) string) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		system, user := c.Messages()[0].Content, c.Messages()[1].Content
		r := request{kind: "one", fares: fareFact.FindAllStringSubmatch(user, -1), user: user, n: c.N}
		for kind, mark := range map[string]string{"both": "both facts", "beyond": "is not given", "check": "Decide whether"} {
			if strings.Contains(system, mark) {
				r.kind = kind
			}
		}
		fakeapi.Send(w, http.StatusOK, fakeapi.Chat("scripted", answer(r)))
	}}
}

func setOn(p *fakeapi.Provider, questions, unanswerable int) draft.Set {
	return draft.Set{API: p.API(), Model: "scripted", Questions: questions, Unanswerable: unanswerable}
}
