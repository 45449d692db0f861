package run

import (
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/score/ranking"
	"github.com/ragtest/ragtest/internal/text/tokens"
	"github.com/ragtest/ragtest/strategies"
)

const (
	clearlyFewer = 0.75 // of the leader's tokens, at most
	nearlyAll    = 0.9  // of the documents' text; chunkers drop white space
)

// Lead compares the leader with a cheaper rival at that rival's size.
type Lead struct {
	WholeCorpus bool    // the leader retrieves about as much text as the documents hold
	Rival       *Result // the best with clearly fewer tokens; if nil, the rest is zero
	Times       float64 // the leader's tokens over the rival's
	Ahead       float64 // the leader's score less the rival's

	Metric      metric.Name // what was measured again; empty if nothing could be
	Cut, Theirs float64     // the leader's mean with its contexts cut to the rival's size, and the rival's
	Gone        bool        // at that size little or nothing is left of the lead
}

// InDoubt reports whether more context may be all that puts the leader first.
func (l Lead) InDoubt() bool { return l.WholeCorpus || l.Gone || l.Rival != nil && l.Metric == "" }

func (rk *Ranking) explainLead() Lead {
	leader, first := rk.Results[0], rk.Places[0]
	lead := Lead{WholeCorpus: leader.retrievesWholeCorpus()}
	for i, p := range rk.Places[:rk.Ranked] {
		// A system with no contexts may just not report them.
		if p.Tokens > 0 && p.Tokens <= clearlyFewer*first.Tokens && !rk.Results[i].retrievesWholeCorpus() {
			lead.Rival, lead.Times, lead.Ahead = rk.Results[i], first.Tokens/p.Tokens, first.Quality-p.Quality
			lead.measureAtEqualSize(leader)
			break
		}
	}
	return lead
}

func (l *Lead) measureAtEqualSize(leader *Result) {
	for _, m := range []metric.Name{metric.EvidenceRecall, metric.NDCG} {
		whole, cut, theirs := leader.scoresAtSizeOf(l.Rival, m)
		if len(cut) == 0 {
			continue
		}
		l.Metric, l.Cut, l.Theirs = m, stats.Mean(cut), stats.Mean(theirs)
		left, lost, margin := l.Cut-l.Theirs, stats.Mean(whole)-l.Cut, choice.Margin(m.Def().Max)
		// A rival that finds nothing, or beats only a scrap of the leader's first chunk, is no yardstick.
		yardstick := l.Theirs > 0 && (left > -margin || 2*l.Theirs >= stats.Mean(whole) || l.WholeCorpus)
		// If the cut loses nothing, the lead has another cause, such as better answers.
		l.Gone = yardstick && lost > metric.Tolerance && left < min(lost/3, margin)
		return
	}
}

// scoresAtSizeOf returns, for the questions on which both have the metric, r's
// scores as they are, r's with no more tokens than the rival had, and the rival's.
func (r *Result) scoresAtSizeOf(rival *Result, m metric.Name) (whole, cut, theirs []float64) {
	if r.BuiltByUser() {
		return nil, nil, nil
	}
	own, other, ruler := r.evaluatedByID(), rival.evaluatedByID(), tokens.CL100K()
	for i, pair := range r.Facts.Pairs {
		ours, rivals := own[pair.ID], other[pair.ID]
		if ours == nil || rivals == nil {
			continue
		}
		before, weHave := ours.Scores.Lookup(m)
		target, theyHave := rivals.Scores.Lookup(m)
		if !weHave || !theyHave {
			continue
		}
		contexts := firstTokens(ruler, ours.Answer.Contexts, int(rivals.Scores.Of(metric.ContextTokens)))
		var after float64
		if m == metric.EvidenceRecall {
			after = r.Facts.Corpus.Measure(r.Facts.Targets[i], contexts).Recall
		} else {
			// A context keeps the document that it had before the cut.
			docs, err := r.Facts.Corpus.Documents(ours.Answer.Contexts[:len(contexts)], pair.Sources)
			if err != nil {
				continue
			}
			after = ranking.OfDocuments(docs, pair.Sources).NDCG
		}
		whole, cut, theirs = append(whole, before), append(cut, after), append(theirs, target)
	}
	return whole, cut, theirs
}

func (r *Result) evaluatedByID() map[string]*Question {
	byID := make(map[string]*Question, len(r.Questions))
	for _, q := range r.Evaluated() {
		byID[q.Pair.ID] = q
	}
	return byID
}

// firstTokens returns the contexts up to their nth token.
func firstTokens(ruler *tokens.Ruler, contexts []strategies.Chunk, n int) []strategies.Chunk {
	for i, c := range contexts {
		if n <= 0 {
			return contexts[:i]
		}
		if !ruler.Fits(c.Text, n) {
			c.Text = c.Text[:ruler.Head(c.Text, n)]
			if c.End > 0 {
				c.End = min(c.End, c.Start+len(c.Text))
			}
			return append(slices.Clip(contexts[:i]), c)
		}
		n -= ruler.Count(c.Text)
	}
	return contexts
}

func (r *Result) retrievesWholeCorpus() bool {
	retrieved, questions := 0, r.Evaluated()
	for _, q := range questions {
		for _, c := range q.Answer.Contexts {
			retrieved += len(c.Text)
		}
	}
	return r.Facts.IsWholeCorpus(retrieved, len(questions))
}

// IsWholeCorpus reports whether the bytes retrieved for some questions are about all the documents for each.
func (s Suite) IsWholeCorpus(retrieved, questions int) bool {
	corpus := 0
	for _, d := range s.Docs {
		corpus += len(d.Text)
	}
	return corpus > 0 && float64(retrieved) >= nearlyAll*float64(corpus)*float64(questions)
}
