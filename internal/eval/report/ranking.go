package report

import (
	"cmp"

	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Ranking is what a comparison of several systems came to.
type Ranking struct {
	Statements      []string `json:"statements"`          // the log's, for people
	Preferred       string   `json:"preferred,omitempty"` // the system to take in place of one that leads by retrieving more
	Cheapest        string   `json:"cheapest,omitempty"`  // of those about as good, if it has fewer tokens than the first
	TooFewQuestions bool     `json:"too_few_questions,omitempty"`
	Lead            *Lead    `json:"lead,omitempty"`
}

// Lead compares the first system with the best that has clearly fewer context tokens.
type Lead struct {
	Rival      string     `json:"rival"`
	TokenRatio float64    `json:"token_ratio"`
	EqualSize  *EqualSize `json:"equal_size,omitempty"` // absent without evidence or sources
}

// EqualSize holds their means once the first's contexts are cut to the rival's size.
type EqualSize struct {
	Metric string  `json:"metric"`
	First  float64 `json:"first"`
	Rival  float64 `json:"rival"`
}

// Placing is where a system stands among several.
type Placing struct {
	Standing    choice.Standing `json:"standing,omitempty"`
	Gap         *Score          `json:"gap,omitempty"` // its score less the first system's, on the questions that both answered
	OnFrontier  bool            `json:"on_frontier,omitempty"`
	Shortlisted bool            `json:"shortlisted,omitempty"` // the log shows it
}

func rankingOf(rk run.Ranking) *Ranking {
	out := &Ranking{Statements: rk.Statements(), TooFewQuestions: rk.TooFew}
	if len(out.Statements) == 0 {
		return nil
	}
	if r := rk.Preferred(); r != nil {
		out.Preferred = r.Name
	}
	if rk.Cheapest != nil {
		out.Cheapest = rk.Cheapest.Name
	}
	if l := rk.Lead; l.Rival != nil {
		out.Lead = &Lead{Rival: l.Rival.Name, TokenRatio: l.Times}
		if l.Metric != "" {
			out.Lead.EqualSize = &EqualSize{l.Metric.String(), l.Cut, l.Theirs}
		}
	}
	return out
}

func (s *System) place(rk run.Ranking, i int) {
	p := rk.Places[i]
	s.Standing, s.OnFrontier, s.Shortlisted = p.Standing, p.OnFrontier, p.Shortlisted
	s.TiedWithBest = i == 0 && p.Standing != choice.Errored
	if 0 < i && i < rk.Ranked {
		if s.TiedWithBest = !p.Behind; p.Standing != "" {
			s.Gap = &Score{p.Mean, &Interval{p.Low, p.High}}
		}
	}
}

const cheapestWords = "cheapest that is about as good"

// role says why a system is singled out among several, or is "".
func (r *Report) role(system int) string {
	s := &r.Systems[system]
	switch {
	case r.Search != nil:
		return r.Search.role(s.Name)
	case r.Ranking == nil:
		return ""
	case s.Standing == choice.Best || s.Standing == choice.RetrievesMore:
		return s.Standing.Words()
	case s.Name != "" && s.Name == r.Ranking.Preferred:
		return "preferred for its size"
	case s.Name != "" && s.Name == r.Ranking.Cheapest:
		return cheapestWords
	}
	return ""
}

// standing says where a system stands among several.
func (r *Report) standing(system int) string {
	switch {
	case r.Search != nil:
		return r.Search.standing(r.Systems[system].Name)
	case r.Ranking == nil:
		return ""
	}
	return cmp.Or(r.role(system), r.Systems[system].Standing.Words())
}
