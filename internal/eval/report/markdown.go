package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// CommentLimit keeps Markdown within GitHub's 65,536 characters for a comment,
// with room for a workflow's own header.
const CommentLimit = 60_000

const (
	nameLimit  = 80   // characters of a name or ID
	textLimit  = 300  // characters of a question, answer or reason
	causeLimit = 2000 // characters of why a gate or a run failed
	worstFew   = 3    // questions shown under a failed gate
	dropsFew   = 5    // questions shown under a baseline
)

// Markdown returns a pull request comment of at most limit bytes, or "" if
// not even the verdict fits. Blocks that do not fit are left out whole.
func (r *Report) Markdown(limit int) string {
	const cutNote = "_Shortened to fit. The HTML report has the rest._\n\n"
	blocks := []string{r.markdownVerdict()}
	if len(blocks[0])+len(cutNote) > limit {
		return ""
	}
	for _, notice := range r.notices() {
		blocks = append(blocks, "> ⚠️ "+inline(notice, 2*textLimit)+"\n\n")
	}
	for _, f := range r.failures() {
		blocks = append(blocks, f.markdown())
	}
	if r.Error != "" {
		blocks = append(blocks, fenced(clipBlock(r.Error, causeLimit)))
	} else {
		blocks = append(blocks, r.markdownSearch(), r.markdownRanking(), r.markdownOtherGates())
	}
	for _, c := range r.comparisons() {
		blocks = append(blocks, r.markdownChanges(c))
	}
	blocks = append(blocks, r.markdownAllSystems())

	var b strings.Builder
	note := ""
	for _, block := range blocks {
		if b.Len()+len(block)+len(cutNote) > limit {
			note = cutNote
			continue
		}
		b.WriteString(block)
	}
	return b.String() + note
}

var statusEmoji = map[Status]string{Passed: "✅", Failed: "❌", undecided: "⚠️"}

func (r *Report) markdownVerdict() string {
	status, verdict := r.verdict()
	return fmt.Sprintf("## %s %s: %s\n\nPackage %s\n\n", statusEmoji[status], inline(r.Test, 2*nameLimit), verdict,
		inline(r.Package+" · "+strings.Join(r.facts(), " · "), 2*textLimit))
}

func (f failure) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### ❌ %s failed on %s\n\n", inline(f.gate.Name, 2*nameLimit), inline(f.system.Name, nameLimit))
	b.WriteString(fenced(clipBlock(strings.Join(append([]string{f.gate.Error}, f.gate.Notes...), "\n"), causeLimit)))
	shown := f.findings[:min(len(f.findings), worstFew)]
	for _, found := range shown {
		fmt.Fprintf(&b, "- Question %s: %s\n", inline(found.ID, nameLimit), inline(found.Text, textLimit))
		for _, field := range found.fields() {
			fmt.Fprintf(&b, "  - **%s:** %s\n", field.label, inline(field.text, textLimit))
		}
	}
	if len(shown) > 0 {
		b.WriteString("\n")
	}
	if more := len(f.findings) - len(shown); more > 0 {
		fmt.Fprintf(&b, "The HTML report has %s more.\n\n", grouped(more))
	}
	for _, c := range f.commands() {
		b.WriteString("▸ " + inline(c.label, textLimit) + ":\n\n" + fenced(c.text))
	}
	return b.String()
}

// graded reports whether any metric has a target or a warning sign.
func (r *Report) graded() bool {
	return slices.ContainsFunc(r.Metrics, func(m Metric) bool { return m.Target != nil || m.Warning != nil })
}

func (r *Report) markdownOtherGates() string {
	var b strings.Builder
	for _, s := range r.Systems {
		for _, g := range s.Gates {
			if g.Status == Failed {
				continue
			}
			status, words := g.shown()
			fmt.Fprintf(&b, "- %s %s %s on %s\n", statusEmoji[status], inline(g.Name, 2*nameLimit), words, inline(s.Name, nameLimit))
			for _, note := range g.Notes {
				b.WriteString("  - Note: " + inline(note, 2*textLimit) + "\n")
			}
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return "### Gates that did not fail\n\n" + b.String() + "\n"
}

const othersStill = "No other score moved."

func (r *Report) markdownChanges(against compared) string {
	changes, still := r.changes(against)
	if len(changes)+still == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "### Changes in %s against %s%s", inline(r.Systems[against.system].Name, nameLimit), inline(against.Baseline, 2*nameLimit), r.extent(against))
	if status, words := against.shown(); against.Name != "" {
		fmt.Fprintf(&b, " · %s %s %s", statusEmoji[status], inline(against.Name, 2*nameLimit), words)
	}
	b.WriteString("\n\n")
	if len(changes) == 0 {
		return b.String() + "No score moved.\n\n"
	}
	b.WriteString("| Metric | Baseline | Now | Change | Questions worse | Questions better |\n|---|--:|--:|--:|--:|--:|\n")
	for _, c := range changes {
		fmt.Fprintf(&b, "| %s | %s | %s | %s | %s | %s |\n", inline(c.Label, nameLimit),
			c.format(c.before), c.format(c.now), c.formatChange(c.now-c.before), grouped(c.worse), grouped(c.better))
	}
	b.WriteString("\n")
	if still > 0 {
		b.WriteString(othersStill + "\n\n")
	}
	drops := r.drops(against)
	for _, d := range drops[:min(len(drops), dropsFew)] {
		fmt.Fprintf(&b, "- Question %s: %s\n", inline(d.ID, nameLimit), inline(d.describe(), textLimit))
	}
	return b.String() + "\n"
}

// markdownEscapes replaces each character that can open an inline construct.
// None of them can appear in a code span of ours.
var markdownEscapes = map[rune]string{
	'<': "&lt;", '>': "&gt;", '&': "&amp;", '`': "&#96;", '|': "&#124;", '\\': "&#92;",
	'[': `\[`, ']': `\]`, '(': "(", ')': ")", '*': `\*`, '~': `\~`, ' ': " ",
}

// inline returns s as one line of at most limit characters that GitHub shows
// as it is. It must follow text of our own on its line.
//
// GitHub finds mentions, references, emoji, maths and some links after it has
// resolved escapes, so a word that could be one goes in a code span.
func inline(s string, limit int) string {
	var b strings.Builder
	s = safetext.Clip(s, limit)
	start := 0
	for i, r := range s {
		if escaped, ok := markdownEscapes[r]; ok {
			b.WriteString(inertWord(s[start:i]))
			if r == '(' && i > 0 && s[i-1] == ']' {
				escaped = `\(`
			}
			b.WriteString(escaped)
			start = i + 1
		}
	}
	return b.String() + inertWord(s[start:])
}

func inertWord(word string) string {
	lower := strings.ToLower(word)
	// A colon of ours may follow, and close an emoji that the word opens.
	emoji := strings.Count(word, ":") > 1 || len(word) > 1 && word[0] == ':'
	if emoji || strings.ContainsAny(word, "@#$") ||
		strings.Contains(word, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-") {
		return "`" + word + "`"
	}
	// An underscore between letters or digits is plain already.
	var b strings.Builder
	runes := []rune(word)
	plain := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if r == '_' && (!plain(i-1) || !plain(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// fenced returns s as a code block that nothing in s can close.
func fenced(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "text\n" + safetext.Block(s) + "\n" + fence + "\n\n"
}

// clipBlock keeps the start of a message that may run to many lines.
func clipBlock(s string, limit int) string {
	s = strings.TrimSpace(s)
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
