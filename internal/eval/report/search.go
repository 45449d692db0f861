package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// SetSearch makes r the report of a search, whose ranking replaces that of the systems.
func (r *Report) SetSearch(s *Search) {
	r.Search, r.Ranking = s, nil
	if i := slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Key == s.Metric }); i >= 0 {
		m := r.Metrics[i]
		m.Hidden = false
		r.Metrics = slices.Insert(slices.Delete(r.Metrics, i, i+1), 0, m)
	}
	slices.SortStableFunc(r.Systems, func(a, b System) int {
		i, j := s.index(a.Name), s.index(b.Name)
		return cmp.Or(falseFirst(i < 0, j < 0), cmp.Compare(i, j))
	})
	for i := range r.Systems {
		system := &r.Systems[i]
		system.Placing = Placing{Standing: s.candidate(system.Name).Standing}
		system.TiedWithBest = system.Standing != choice.Worse && system.Standing != choice.Errored
	}
}

func (s *Search) index(name string) int {
	return slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.Name == name })
}

func (s *Search) candidate(name string) Candidate {
	if i := s.index(name); i >= 0 {
		return s.Candidates[i]
	}
	return Candidate{Name: name, Standing: choice.Errored} // nothing else keeps a finalist from the list
}

// role says why a candidate is recommended, or is "".
func (s *Search) role(name string) string {
	switch {
	case name == s.Best.Name && s.TooFewQuestions:
		return "ahead so far"
	case name == s.Best.Name:
		return "best"
	case name == s.Cheapest.Name:
		return cheapestWords
	}
	return ""
}

func (s *Search) standing(name string) string {
	return cmp.Or(s.role(name), s.candidate(name).Standing.Words())
}

func (s *Search) verdict() (Status, string) {
	switch candidates := grouped(s.Tried) + " candidates"; {
	case s.Tried == 1:
		return Passed, "One candidate fits the budget"
	case s.TooFewQuestions:
		return undecided, "Too few questions to choose among " + candidates
	default:
		return Passed, "Chose the best of " + candidates
	}
}

func (r *Report) searchMetric() Metric {
	for _, m := range r.Metrics {
		if m.Key == r.Search.Metric {
			return m
		}
	}
	return Metric{Key: r.Search.Metric, Label: r.Search.Metric, Max: 1}
}

// recommended is a choice, as people read it.
type recommended struct {
	Choice
	role, figures string
}

func (r *Report) recommendations() []recommended {
	s, m := r.Search, r.searchMetric()
	describe := func(c Choice, more string) recommended {
		got := s.candidate(c.Name)
		return recommended{c, capital(s.role(c.Name)), fmt.Sprintf("%s %s with %s tokens.%s", m.Label, m.format(got.Score), tokenCount(got.ContextTokens), more)}
	}
	expected := " Expect " + m.format(s.Expected) + " on new questions."
	if s.Cheapest.Name == s.Best.Name {
		return []recommended{describe(s.Best, expected)}
	}
	return []recommended{describe(s.Best, expected), describe(s.Cheapest, " Shown to be within "+shortest(choice.Margin(m.Max))+" of the best.")}
}

// searchDoubt is "" if the questions settle the choice.
func (r *Report) searchDoubt() string {
	if !r.Search.TooFewQuestions {
		return ""
	}
	return fmt.Sprintf("Too few questions to choose: on %s, another candidate could yet prove better. Add questions.", wording.Count(len(r.Questions), "question"))
}

func (r *Report) searchNotes() string {
	s := r.Search
	var notes []string
	if s.Cheapest.Name == s.Best.Name && len(s.Candidates) > 1 {
		notes = append(notes, "No cheaper candidate is shown to be about as good.")
	}
	notes = append(notes, "The expected score is cross-validated, since a winner’s own score flatters it.")
	if len(s.Candidates) < s.Tried {
		notes = append(notes, fmt.Sprintf("%s candidates were narrowed to %s before any was scored in full.", grouped(s.Tried), grouped(len(s.Candidates))))
	}
	return strings.Join(notes, " ")
}

// shortlist has a row for each candidate that the log shows: its rank and name, and then its cells.
func (r *Report) shortlist() (head []string, rows [][]string) {
	m := r.searchMetric()
	for i, c := range r.Search.Candidates {
		if c.Shortlisted {
			rows = append(rows, []string{grouped(i + 1), c.Name, m.format(c.Score), tokenCount(c.ContextTokens), r.Search.standing(c.Name)})
		}
	}
	return []string{"Candidate", m.Label, "Context tokens", "Standing"}, rows
}

func (r *Report) searchSection() markup {
	if r.Search == nil {
		return ""
	}
	var advice, head, rows []markup
	if doubt := r.searchDoubt(); doubt != "" {
		advice = append(advice, el(`p class="notice"`, text(doubt)))
	}
	for _, c := range r.recommendations() {
		advice = append(advice, el(`div class="recommended"`,
			el(`p class="caption"`, text(c.role)), el("h3", foreign(c.Name)), el("p", foreign(c.figures)), commandLine("Go", c.Go)))
	}
	advice = append(advice, el(`p class="legend"`, text(r.searchNotes())))
	titles, shortlist := r.shortlist()
	for _, title := range titles {
		head = append(head, foreign(title))
	}
	for _, cells := range shortlist {
		rows = append(rows, row(el(`span class="rank"`, text(cells[0]))+foreign(cells[1]), text(cells[2]), text(cells[3]), text(cells[4])))
	}
	return el(`div class="choice"`, el(`div class="card advice"`, advice...), r.searchScatter().figure()) +
		el(`div class="means"`, table("Some of the candidates", head, rows))
}

func (r *Report) markdownSearch() string {
	if r.Search == nil {
		return ""
	}
	var b strings.Builder
	b.WriteString("### Recommendation\n\n")
	if doubt := r.searchDoubt(); doubt != "" {
		b.WriteString("> ⚠️ " + doubt + "\n\n")
	}
	for _, c := range r.recommendations() {
		fmt.Fprintf(&b, "**%s:** %s · %s\n\n%s", c.role, inline(c.Name, nameLimit), inline(c.figures, textLimit), fenced(c.Go))
	}
	head, rows := r.shortlist()
	fmt.Fprintf(&b, "%s\n\n| Rank | %s | %s | %s | %s |\n|--:|---|--:|--:|---|\n", r.searchNotes(), head[0], inline(head[1], nameLimit), head[2], head[3])
	for _, cells := range rows {
		cells[1] = inline(cells[1], nameLimit)
		b.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return b.String() + "\n"
}
