package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// scatter is the plot of quality against context tokens.
type scatter struct {
	metric Metric
	noun   string  // what a point is
	budget float64 // of tokens; 0: none
	points []point // best first
	groups []group // the key to their colours
}

type point struct {
	name          string
	score, tokens float64
	class         string // its group's
	role          string // why it is marked; "" if it is not
	unranked      bool   // its score cannot be compared, so it is on no frontier
}

type group struct{ class, label string }

// kindColours is how many assets/choice.css has. Further kinds share grey.
const kindColours = 6

func (r *Report) searchScatter() scatter {
	s := scatter{metric: r.searchMetric(), noun: "candidate", budget: float64(r.Search.MaxContextTokens)}
	classes := map[string]string{}
	for _, c := range r.Search.Candidates {
		if _, known := classes[c.Kind]; !known {
			g := group{fmt.Sprint("kind", len(classes)), c.Kind}
			if len(classes) >= kindColours {
				g = group{"other", "other"}
			}
			classes[c.Kind] = g.class
			s.addGroup(g)
		}
		s.points = append(s.points, point{name: c.Name, score: c.Score, tokens: c.ContextTokens, class: classes[c.Kind], role: r.Search.role(c.Name)})
	}
	return s
}

// systemsScatter has no points unless the systems were ranked, and some retrieved something.
func (r *Report) systemsScatter() scatter {
	if r.Ranking == nil || len(r.Metrics) == 0 {
		return scatter{}
	}
	s := scatter{metric: r.Metrics[0], noun: "system"}
	for i, system := range r.Systems {
		score, scored := system.Scores[s.metric.Key]
		tokens, counted := system.Scores[string(metric.ContextTokens)]
		if !scored || !counted || system.Standing == "" {
			continue
		}
		p := point{name: system.Name, score: score.Mean, tokens: tokens.Mean, class: string(system.Standing), role: r.role(i), unranked: system.Standing == choice.Errored}
		s.addGroup(group{p.class, system.Standing.Words()})
		s.points = append(s.points, p)
	}
	if !slices.ContainsFunc(s.points, func(p point) bool { return p.tokens > 0 }) {
		return scatter{}
	}
	return s
}

func (s *scatter) addGroup(g group) {
	if !slices.Contains(s.groups, g) {
		s.groups = append(s.groups, g)
	}
}

// frontier returns indexes into points, the cheapest first.
func (s scatter) frontier() []int {
	var indexes []int
	var points []choice.Point
	for i, p := range s.points {
		if !p.unranked {
			indexes, points = append(indexes, i), append(points, choice.Point{Quality: s.metric.gain(p.score, 0), Tokens: p.tokens})
		}
	}
	frontier := choice.Frontier(points)
	for i, at := range frontier {
		frontier[i] = indexes[at]
	}
	return frontier
}

func (s scatter) figures(p point) string {
	return s.metric.format(p.score) + " with " + tokenCount(p.tokens) + " tokens"
}

func tokenCount(mean float64) string { return Metric{Count: true}.format(mean) }

// description is the plot for those who cannot see it.
func (s scatter) description(frontier []int) string {
	words := fmt.Sprintf("%s against context tokens, for %s.", s.metric.Label, wording.Count(len(s.points), s.noun))
	for _, p := range s.points {
		if p.role != "" {
			words += fmt.Sprintf(" %s: %s, %s.", capital(p.role), safetext.Clip(p.name, nameLimit), s.figures(p))
		}
	}
	if n := len(frontier); n > 1 {
		words += fmt.Sprintf(" The frontier runs from %s to %s.", s.figures(s.points[frontier[0]]), s.figures(s.points[frontier[n-1]]))
	}
	if s.budget > 0 {
		words += " The budget is " + tokenCount(s.budget) + " tokens."
	}
	return words
}

// capital is for our own words, which are ASCII.
func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// figure draws the plot twice, and the style sheet shows the one that fits.
// Labels that are placed for one width would collide at another.
func (s scatter) figure() markup {
	if len(s.points) == 0 {
		return ""
	}
	frontier := s.frontier()
	var key []markup
	for _, g := range s.groups {
		key = append(key, el("li"+attr("class", g.class), foreign(safetext.Clip(cmp.Or(g.label, "other"), nameLimit))))
	}
	if len(frontier) > 1 {
		key = append(key, el(`li class="frontier"`, "frontier: the best for its tokens"))
	}
	about := wording.Count(len(s.points), s.noun)
	if s.metric.LowerIsBetter {
		about += "; lower is better"
	}
	return el(`figure class="card scatter"`,
		el("figcaption", foreign(s.metric.Label), " against context tokens ", el(`span class="quiet"`, text(about))),
		el(`ul class="groups"`, key...),
		s.draw(wide, frontier), s.draw(narrow, frontier))
}
