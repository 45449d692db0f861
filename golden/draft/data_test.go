package draft

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/text/span"
)

// xquadFacts returns XQuAD's pairs in a language, each with the fact that holds its answer.
func xquadFacts(t *testing.T, language string) (pairs []golden.Pair, facts []fact) {
	c, err := newCorpus(t.Context(), golden.Docs(t, testkit.Data(t, "xquad-"+language, "corpus")))
	require.NoError(t, err)
	for _, p := range golden.Pairs(t, testkit.Data(t, "xquad-"+language, "questions.jsonl")) {
		e := p.Evidence[0]
		src := c.byID[e.Doc]
		start := strings.Index(src.Text, e.Text)
		if e.Start != nil {
			start = *e.Start
		}
		if found := src.factsIn(span.Span{Start: start, End: start + len(e.Text)}); len(found) > 0 {
			pairs, facts = append(pairs, p), append(facts, found[len(found)-1])
		}
	}
	return pairs, facts
}

func check(t *testing.T, question, answer string, f fact) flaw {
	err := checkQuestion(question, []fact{f})
	if err == nil {
		_, err = quotesFor(t.Context(), question, answer, []fact{f})
	}
	why, _ := errors.AsType[flaw](err)
	return why
}

// People wrote XQuAD's questions, so the checks should keep most of them, and few that have another's answer.
func TestChecksOnXQuAD(t *testing.T) {
	for _, language := range []string{"en", "de", "zh"} {
		pairs, facts := xquadFacts(t, language)
		outcomes, wrongKept := map[flaw]int{}, 0
		for i, p := range pairs {
			outcomes[check(t, p.Question, p.ExpectedAnswer, facts[i])]++
			if other := pairs[(i+12)%len(pairs)]; check(t, p.Question, other.ExpectedAnswer, facts[i]) == "" {
				wrongKept++
			}
		}
		t.Logf("%s: kept %d of %d, and %d with another question's answer; %v", language, outcomes[""], len(pairs), wrongKept, outcomes)
		assert.Greater(t, len(pairs), 1150)
		assert.Greater(t, outcomes[""], len(pairs)*90/100)
		assert.Less(t, wrongKept, len(pairs)*5/100)
	}
}

func TestEnglishQuestionsOnOtherLanguages(t *testing.T) {
	english := map[string]string{}
	for _, p := range golden.Pairs(t, testkit.Data(t, "xquad-en", "questions.jsonl")) {
		english[p.ID] = p.Question
	}
	for _, language := range []string{"de", "zh"} {
		pairs, facts := xquadFacts(t, language)
		kept := 0
		for i, p := range pairs {
			if checkQuestion(english[p.ID], facts[i:i+1]) == nil {
				kept++
			}
		}
		t.Logf("%s: kept %d of %d", language, kept, len(pairs))
		assert.Less(t, kept, len(pairs)*5/100)
	}
}
