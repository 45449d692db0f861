package report

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// steady has the same scores on 100 questions, except the first few, which errored.
func steady(name string, recall, tokens float64, errored int) *run.Result {
	r := &run.Result{Name: name, Facts: &run.Facts{}}
	r.Facts.AllowFailed = errored
	for i := range 100 {
		q := &run.Question{Pair: golden.Pair{ID: fmt.Sprint(i)}, Scores: metric.Scores{metric.EvidenceRecall: recall, metric.ContextTokens: tokens}}
		if i < errored {
			q.Err = errors.New("timeout")
		}
		r.Questions, r.Facts.Pairs = append(r.Questions, q), append(r.Facts.Pairs, q.Pair)
	}
	return r
}

func reportOn(results ...*run.Result) *Report { return New(results, nil, false, nil) }

func TestStandingsInTheResultFileAndMarkdown(t *testing.T) {
	data, err := reportOn(steady("flaky", 1, 100, 6), steady("poor", 0.3, 480, 0), steady("near", 0.89, 450, 0), steady("twin", 0.9, 520, 0), steady("top", 0.9, 500, 0)).JSON()
	require.NoError(t, err)
	r, err := Parse(data)
	require.NoError(t, err)
	var got []string
	for _, s := range r.Systems {
		got = append(got, fmt.Sprintf("%s %s tied=%v frontier=%v", s.Name, s.Standing, s.TiedWithBest, s.OnFrontier))
	}
	assert.Equal(t, []string{
		"top best tied=true frontier=true",
		"twin about_as_good tied=true frontier=false",
		"near about_as_good tied=false frontier=true", // it can be told from the best, though it is close
		"poor worse tied=false frontier=false",
		"flaky errored tied=false frontier=false",
	}, got)
	assert.InDelta(t, -0.6, r.Systems[3].Gap.Mean, 1e-9)
	assert.Equal(t, "near", r.Ranking.Cheapest)
	for _, want := range []string{"- Best by evidence_recall: top.\n", "| Retrieval | Evidence recall | Context tokens |", "| top (best) |", "| flaky (not ranked: errors) |"} {
		assert.Contains(t, r.Markdown(CommentLimit), want)
	}
}

func TestNoSystemIsBestIfAllErrored(t *testing.T) {
	r := reportOn(steady("a", 1, 100, 50), steady("b", 0.5, 100, 100))
	assert.False(t, r.Systems[0].TiedWithBest)
	assert.NotRegexp(t, `(?i)\bbest\b`, strings.Replace(string(r.rankingSection())+r.markdownRanking(), "No system can be called best", "", 2))
}

func TestAPriceRanksNothing(t *testing.T) {
	a, b := steady("a", 1, 100, 0), steady("b", 1, 200, 0)
	for _, q := range append(a.Questions, b.Questions...) {
		q.Scores = metric.Scores{metric.ContextTokens: q.Scores.Of(metric.ContextTokens)}
	}
	r := reportOn(a, b)
	assert.Nil(t, r.Ranking)
	assert.Empty(t, r.standing(0))
}

func TestTheMarkdownOfManySystemsFoldsTheRest(t *testing.T) {
	var results []*run.Result
	for i := range 50 {
		results = append(results, steady(fmt.Sprint("s", i), float64(i)/50, float64(100+i), 1))
	}
	markdown := reportOn(results...).Markdown(CommentLimit)
	open, folded, _ := strings.Cut(markdown, "<details>")
	assert.Less(t, strings.Count(open, "\n"), 70, open)
	assert.Contains(t, open, "47 more systems had errors")
	for _, r := range results {
		assert.Contains(t, folded, "| "+r.Name+" ")
	}
}

// searched chose large, though small leads on the metric that would rank a Compare.
func searched(prefix string) *Report {
	small, large := prefix+"small", prefix+"large"
	r := reportOn(steady(small, 0.95, 400, 0), steady(large, 0.9, 500, 0))
	r.SetSearch(&Search{
		Metric: "evidence_recall", MaxContextTokens: 1000, Tried: 1200, Expected: 0.875,
		Best: Choice{large, prefix + "Pipeline{TopK: 5}"}, Cheapest: Choice{small, prefix + "Pipeline{TopK: 4}"},
		Candidates: []Candidate{
			{Name: large, Kind: prefix + "A", Score: 0.9, ContextTokens: 500, Standing: choice.Best, Shortlisted: true},
			{Name: "left out", Kind: "B", Score: 0.89, ContextTokens: 900, Standing: choice.Undecided},
			{Name: small, Kind: "B", Score: 0.88, ContextTokens: 400, Standing: choice.AboutAsGood, Shortlisted: true},
		},
	})
	return r
}

func TestASearchsChoiceIsTheOnlyBest(t *testing.T) {
	r := searched("")
	assert.Nil(t, r.Ranking)
	assert.Equal(t, "large", r.Systems[0].Name)
	assert.Equal(t, choice.AboutAsGood, r.Systems[1].Standing)
	markdown := r.Markdown(CommentLimit)
	assert.Regexp(t, `(?s)^## ✅ .*Chose the best of 1,200 candidates.*### Recommendation.*Best:\*\* large.*Expect 0.875.*TopK: 5.*about as good:\*\* small.*TopK: 4.*\| 3 \| small \|.*large \(best\)`, markdown)
	assert.NotRegexp(t, `⚠️|left out|small \(best`, markdown)

	r.Search.TooFewQuestions, r.Search.Cheapest = true, r.Search.Best
	markdown = r.Markdown(CommentLimit)
	assert.Contains(t, markdown, "Too few questions to choose: on 100 questions")
	assert.NotRegexp(t, `Best|\(best|Cheapest`, markdown)
}

func TestHostileNamesStayTextInARankingAndASearch(t *testing.T) {
	compared := func(s string) *Report { return reportOn(steady(s+"a", 0.9, 500, 0), steady(s+"b", 0.89, 450, 0)) }
	for _, build := range []func(string) *Report{searched, compared} {
		harmless := build("harmless")
		wantKinds, _, _ := rendered(harmless.Markdown(CommentLimit))
		for _, s := range hostile {
			r := build(s)
			assert.Equal(t, structure(t, harmless), structure(t, r), s)
			kinds, _, _ := rendered(r.Markdown(CommentLimit))
			delete(kinds, "CodeSpan")
			assert.Equal(t, wantKinds, kinds, s)
		}
	}
}
