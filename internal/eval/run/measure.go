package run

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/internal/score/phrase"
	"github.com/ragtest/ragtest/internal/score/ranking"
	"github.com/ragtest/ragtest/internal/text/tokens"
	"github.com/ragtest/ragtest/strategies"
)

// Applies reports whether a pair has what the metric needs, so that its question must have a score.
func Applies(m metric.Name, p golden.Pair) bool {
	switch m.Def().Needs {
	case metric.Evidence:
		return len(p.Evidence) > 0
	case metric.ExpectedAnswer:
		return p.Unanswerable || !isBlank(p.ExpectedAnswer) || HasAccept(p)
	case metric.Relevant:
		return len(p.Evidence) > 0 || HasSources(p)
	case metric.Answerable:
		return !p.Unanswerable
	case metric.Unanswerable:
		return p.Unanswerable
	case metric.Phrases:
		return len(p.MustContain)+len(p.MustNotContain) > 0
	case metric.Citations:
		return false
	default:
		return true
	}
}

// HasAccept reports whether the pair has other right answers.
func HasAccept(p golden.Pair) bool {
	return slices.ContainsFunc(p.Accept, func(s string) bool { return !isBlank(s) })
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// measure computes every metric of an answer that needs no judge.
func (e *Evaluation) measure(a *answered, target evidence.Target) error {
	a.scores = metric.Scores{}
	if err := e.measureRetrieval(a, target); err != nil {
		return err
	}
	e.batch.measureRefusal(a)
	e.batch.measureCitations(a)
	measurePhrases(a)
	return e.batch.runScorers(a)
}

func (e *Evaluation) measureRetrieval(a *answered, target evidence.Target) error {
	count := 0
	for _, c := range a.Answer.Contexts {
		count += tokens.Count(c.Text)
	}
	a.scores[metric.ContextTokens] = float64(count)

	if Applies(metric.EvidenceRecall, a.Pair) {
		a.Diagnosis = e.diagnose(&a.Question, target)
		a.InPieces = a.Diagnosis.Stage == evidence.InPieces
	}
	return e.batch.measureContexts(a, target)
}

func (p *Plan) measureContexts(a *answered, target evidence.Target) error {
	if Applies(metric.EvidenceRecall, a.Pair) {
		m := p.Corpus.Measure(target, a.Answer.Contexts)
		a.scores[metric.EvidenceRecall], a.scores[metric.EvidencePrecision], a.scores[metric.EvidenceIoU] = m.Recall, m.Precision, m.IoU
		a.evidence = m.Evidence
		a.setRanking(ranking.OfQuotes(m.Ranks))
	}
	if HasSources(a.Pair) && p.sourcesErr == nil {
		return p.rankSources(a)
	}
	return nil
}

var rankingMetrics = []metric.Name{metric.HitRate, metric.MRR, metric.NDCG}

func (a *answered) setRanking(s ranking.Scores) {
	a.scores[metric.HitRate], a.scores[metric.MRR], a.scores[metric.NDCG] = s.Hit, s.MRR, s.NDCG
}

// WhyUncheckedCites says what to do about [Detail.UncheckedCites].
const WhyUncheckedCites = "the contexts do not say enough of where they are from: set their Doc and Meta, or Suite.Docs"

func (p *Plan) measureCitations(a *answered) {
	contexts := a.Answer.Contexts
	found := p.citations.Check(a.Answer.Text, contexts, func(i int) []string { return p.Corpus.DocsOf(contexts[i]) })
	a.UncheckedCites = len(found.Unchecked) > 0
	if found.Total > 0 {
		a.scores[metric.CitationAccuracy] = 1 - float64(len(found.Wrong))/float64(found.Total)
	}
	a.fault("cites what was not retrieved", found.Wrong)
}

// CitationMarks places the citations of an answer, for a report.
func (p *Plan) CitationMarks(text string, contexts []strategies.Chunk) []citation.Mark {
	if p.citations == nil {
		return nil
	}
	return p.citations.Marks(text, contexts, func(i int) []string { return p.Corpus.DocsOf(contexts[i]) })
}

func measurePhrases(a *answered) {
	if !Applies(metric.PhraseMatch, a.Pair) {
		return
	}
	missing, forbidden := phrase.Check(a.Answer.Text, a.Pair.MustContain, a.Pair.MustNotContain)
	a.scores[metric.PhraseMatch] = 1 - float64(len(missing)+len(forbidden))/float64(len(a.Pair.MustContain)+len(a.Pair.MustNotContain))
	a.fault("must contain", missing)
	a.fault("must not contain", forbidden)
}

func (p *Plan) runScorers(a *answered) error {
	for _, key := range slices.Sorted(maps.Keys(p.Scorers)) {
		m, answer := metric.Scorer(key), a.Answer
		answer.Contexts = slices.Clone(answer.Contexts) // one that sorts them must not change what is judged
		score, crash := pool.Call(func() (float64, error) { return p.Scorers[key](a.Pair, answer), nil })
		if crash != nil {
			return fmt.Errorf("scorer %s: %w", m.Label(), crash)
		} else if !m.OnScale(score) {
			return fmt.Errorf("scorer %s returned %v: want %s", m.Label(), score, m.Scale())
		}
		a.scores[m] = min(max(score, 0), 1)
	}
	return nil
}

// fault notes what is wrong with the first few of some texts, if there are any.
func (a *answered) fault(what string, texts []string) {
	const most = 3
	if len(texts) == 0 {
		return
	}
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, `"`+safetext.Clip(text, 60)+`"`)
	}
	line := what + ": " + strings.Join(quoted, ", ")
	if len(texts) > most {
		line += fmt.Sprintf(" and %d more", len(texts)-most)
	}
	a.Faults = append(a.Faults, line)
}

// dropUnsound removes, from every question, a built-in metric whose name the
// judge uses, and the ranking metrics if some question could not have them.
func (e *Evaluation) dropUnsound(r *Result) {
	var dropped []metric.Name
	for key := range r.Own {
		dropped = append(dropped, metric.Name(key))
	}
	for _, a := range e.answers {
		if a != nil && r.Facts.sourcesErr == nil {
			r.Facts.sourcesErr = a.sourcesErr
		}
	}
	if err := r.Facts.sourcesErr; err != nil {
		dropped = append(dropped, rankingMetrics...)
		r.Facts.Warnings = append(r.Facts.Warnings, "sources were not ranked: "+err.Error())
	}
	for _, a := range e.answers {
		if a != nil {
			maps.DeleteFunc(a.scores, func(m metric.Name, _ float64) bool { return slices.Contains(dropped, m) })
		}
	}
}
