package tuning

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

// answerWords screens candidates where the pairs have neither evidence nor
// sources. It is the share of an expected answer's words that were retrieved.
var answerWords = metric.Scorer("the expected answers' words")

// goal is what a search ranks by.
type goal struct {
	metric    metric.Name
	screen    metric.Name // what the sweep measures: metric itself, if it needs no answer
	questions []int       // the pairs that have the screen, by ID so that their order moves no fold
}

func (g goal) needsAnswers() bool { return g.metric != g.screen }

func (g goal) needsJudge() bool { return g.metric.Def().Source != metric.Computed }

func newGoal(key string, p *run.Plan) (goal, error) {
	g := goal{metric: metric.Name(key), screen: defaultScreen(p.Pairs)}
	switch {
	case key == "" && g.screen == answerWords:
		return g, errors.New("no pair has evidence or sources to measure retrieval by: add them, or set Search.Metric to a judged metric and Suite.Judge, such as Overall and judge.Offline{}")
	case key == "":
		g.metric = g.screen
	case p.Scorers[key] != nil:
		g.metric = metric.Scorer(key)
	case g.metric == metric.ContextTokens:
		return g, errors.New("Search.Metric is context_tokens, which is the price and not the goal: set MaxContextTokens")
	case !g.metric.BuiltIn() && !mayHaveCriterion(p.Judge, key):
		return g, fmt.Errorf("Search.Metric is %q, which is no built-in metric, none of Suite.Scorers and no criterion of the judge", key)
	case g.needsJudge() && p.Judge == nil:
		return g, fmt.Errorf("Search.Metric is %s, which needs a Suite.Judge", key)
	case g.metric.Def().Part == metric.Retrieval:
		g.screen = g.metric
	}
	if err := g.checkQuestions(p); err != nil {
		return g, err
	}
	for i, pair := range p.Pairs {
		if screens(g.screen, pair) {
			g.questions = append(g.questions, i)
		}
	}
	slices.SortFunc(g.questions, func(a, b int) int { return strings.Compare(p.Pairs[a].ID, p.Pairs[b].ID) })
	return g, nil
}

// defaultScreen is the measure of retrieval that most of the pairs allow.
func defaultScreen(pairs []golden.Pair) metric.Name {
	quoted, relevant := countScreened(metric.EvidenceRecall, pairs), countScreened(metric.NDCG, pairs)
	switch {
	case relevant == 0:
		return answerWords
	case 2*quoted < relevant:
		return metric.NDCG
	}
	return metric.EvidenceRecall
}

// mayHaveCriterion catches a mistyped metric before any verdict is paid for. Of a user's judge, nothing is known.
func mayHaveCriterion(j judge.Judge, key string) bool {
	switch j := j.(type) {
	case nil, judge.Offline:
		return false
	case judge.LLM:
		return j.Criteria[key] != ""
	case judge.Panel:
		return slices.ContainsFunc(j.Judges, func(j judge.Judge) bool { return mayHaveCriterion(j, key) })
	}
	return true
}

// checkQuestions refuses a goal that fewer than two pairs have: one is needed to choose on, and one to test the choice.
func (g goal) checkQuestions(p *run.Plan) error {
	needed := []metric.Name{g.metric, g.screen}
	if g.metric == metric.Overall {
		needed = append(needed, metric.AnswerSimilarity)
	}
	for _, m := range needed {
		need := m.Def().Needs
		if m == answerWords {
			need = "evidence, sources or an expected answer"
		}
		if need == metric.Relevant && p.SourcesErr() != nil {
			return fmt.Errorf("sources cannot be ranked: %w", p.SourcesErr())
		}
		if n := countScreened(m, p.Pairs); n < 2 && need != metric.Citations {
			with := ""
			if need != "" && n < len(p.Pairs) {
				with = " with " + string(need)
			}
			return fmt.Errorf("too few questions to choose by %s: the golden set has %s%s", g.metric.Label(), wording.Count(n, "pair"), with)
		}
	}
	return nil
}

func countScreened(m metric.Name, pairs []golden.Pair) (n int) {
	for _, p := range pairs {
		if screens(m, p) {
			n++
		}
	}
	return n
}

func screens(m metric.Name, p golden.Pair) bool {
	if m == answerWords {
		return len(expectedTerms(p)) > 0
	}
	return run.Applies(m, p)
}

// screenScores returns the screen's score of pair i at each top-k, in ascending order.
func (j *job) screenScores(i int, ranked []strategies.Chunk, topK []int) ([]float64, error) {
	if j.goal.screen == answerWords {
		return wordShares(expectedTerms(j.plan.Pairs[i]), ranked, topK), nil
	}
	scores := make([]float64, len(topK))
	for n, k := range topK {
		measured, err := j.plan.MeasureContexts(i, ranked[:min(k, len(ranked))])
		if err != nil {
			return nil, err
		}
		scores[n] = measured[j.goal.screen]
	}
	return scores, nil
}

func expectedTerms(p golden.Pair) map[string]bool {
	if p.Unanswerable {
		return nil
	}
	wanted := map[string]bool{}
	for _, t := range terms.Question(strings.Join(slices.Concat([]string{p.ExpectedAnswer}, p.Accept, p.MustContain), "\n")) {
		if !t.Minor {
			wanted[t.Term] = true
		}
	}
	return wanted
}

// wordShares empties missing as it reads down the ranking.
func wordShares(missing map[string]bool, ranked []strategies.Chunk, topK []int) []float64 {
	shares, all, read := make([]float64, len(topK)), len(missing), 0
	for n, k := range topK {
		for ; read < min(k, len(ranked)) && len(missing) > 0; read++ {
			for word := range terms.Words(ranked[read].Text) {
				delete(missing, terms.Term(word))
			}
		}
		shares[n] = 1 - float64(len(missing))/float64(all)
	}
	return shares
}
