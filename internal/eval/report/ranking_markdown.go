package report

import (
	"cmp"
	"fmt"
	"strings"
)

// markdownRanking shows the systems that the log does.
func (r *Report) markdownRanking() string {
	var b strings.Builder
	if r.Ranking != nil && r.Search == nil {
		for _, statement := range r.Ranking.Statements {
			b.WriteString("- " + inline(statement, 2*textLimit) + "\n") // each starts with our own words
		}
		b.WriteString("\n")
	}
	if r.shortened() {
		b.WriteString("These are the leaders, and the best for their tokens. The rest are at the end.\n\n")
	}
	b.WriteString(r.markdownMeans(func(s *System) bool { return !r.shortened() || s.Shortlisted }))
	if b.Len() == 0 {
		return ""
	}
	return "### Scores\n\n" + b.String()
}

func (r *Report) shortened() bool { return r.crowded() && r.Ranking != nil }

// markdownAllSystems is a block of its own, so that it alone is left out if it is too long.
func (r *Report) markdownAllSystems() string {
	if !r.shortened() {
		return ""
	}
	return fmt.Sprintf("<details><summary>All %d systems</summary>\n\n%s</details>\n\n", len(r.Systems), r.markdownMeans(func(*System) bool { return true }))
}

func (r *Report) markdownMeans(shown func(*System) bool) string {
	var b strings.Builder
	for n, t := range r.meansTables() {
		b.WriteString("| " + t.title + " |")
		for _, c := range t.columns {
			b.WriteString(" " + inline(c.label, nameLimit) + " |")
		}
		b.WriteString("\n|---|" + strings.Repeat("--:|", len(t.columns)) + "\n")
		for i := range r.Systems {
			if !shown(&r.Systems[i]) {
				continue
			}
			b.WriteString("| " + inline(r.Systems[i].Name, nameLimit))
			if standing := r.standing(i); standing != "" && n == 0 {
				b.WriteString(" (" + standing + ")")
			}
			for _, c := range t.columns {
				cell := c.cell(&r.Systems[i])
				b.WriteString(" | " + cmp.Or(strings.TrimSpace(cell.mark+" "+cell.text), "–"))
			}
			b.WriteString(" |\n")
		}
		b.WriteString("\n")
	}
	if r.graded() {
		b.WriteString("✓ meets the target · ✗ warning sign\n\n")
	}
	failing := ""
	for _, s := range r.Systems {
		if line := s.tally().describe(); line != "" && shown(&s) {
			failing += fmt.Sprintf("- Failing in %s: %s\n", inline(s.Name, nameLimit), line)
		}
	}
	if failing != "" {
		b.WriteString(failing + "\n")
	}
	return b.String()
}
