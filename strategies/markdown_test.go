package strategies_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/strategies"
)

func TestMarkdown(t *testing.T) {
	for _, c := range []struct {
		why           string
		size, overlap int
		text          string
		want          []string // headings, then text
	}{
		{"a heading closes those as deep or deeper", 99, 0, "Hi\n# A\na\n### B\nb\n## C ##\nc\n# D\nd",
			[]string{": Hi", "A: # A\na", "A/B: ### B\nb", "A/C: ## C ##\nc", "D: # D\nd"}},
		{"a bare heading joins its first subsection", 99, 0, "# A\n\n## B\n\nb\n\n## C\n## D\nd",
			[]string{"A/B: # A\n\n## B\n\nb", "A/C: ## C", "A/D: ## D\nd"}},
		{"underlined headings", 99, 0, "Long\ntitle\n===\na\n\nB\n---\nb", []string{"Long title: Long\ntitle\n===\na", "Long title/B: B\n---\nb"}},
		{"front matter is not a heading", 99, 0, "---\n# note\ntitle: x\n---\nHi\n# A\na", []string{": ---\n# note\ntitle: x\n---\nHi", "A: # A\na"}},
		{"an opening rule is not front matter", 99, 0, "---\n\n# A\na\n\n---\nb", []string{": ---", "A: # A\na\n\n---\nb"}},
		{"a byte order mark hides no heading", 99, 0, "\ufeff# A\na", []string{"A: \ufeff# A\na"}},
		{"nor does code, a comment or a quote make one", 99, 0, "~~~\n# a\n~~~\n\n    # b\n\n<!--\n# c\n-->\n> # d\n\n#e",
			[]string{": ~~~\n# a\n~~~\n\n    # b\n\n<!--\n# c\n-->\n> # d\n\n#e"}},
		{"nor a rule under a table", 99, 0, "a | b\n--|--\n1 | 2\n---\nc", []string{": a | b\n--|--\n1 | 2\n---\nc"}},
		{"a heading stays with its prose", 26, 0, "# Rain\n\nIt rains. We stay at home.", []string{"Rain: # Rain\n\nIt rains.", "Rain: We stay at home."}},
		{"but gives way to a fence", 20, 0, "# Run\n\n```\ngo. Now.\n```", []string{"Run: # Run", "Run: ```\ngo. Now.\n```"}},
		{"a large table is cut between rows", 26, 0, "|a|b|\n|-|-|\n|One. Two|1|\n|Three. Four|2|", []string{": |a|b|\n|-|-|\n|One. Two|1|", ": |Three. Four|2|"}},
		{"a large list between items", 24, 0, "- We go. It is.\n- They stay.\n  It rains.", []string{": - We go. It is.", ": - They stay.\n  It rains."}},
		{"overlap stays within a section", 26, 6, "# A\nIt rains all day. We stay.\n# B\nb", []string{"A: # A\nIt rains all day.", "A: day. We stay.", "B: # B\nb"}},
		{"and never repeats half a fence", 20, 8, "```\ngo now\n```\n\nWe stay home.", []string{": ```\ngo now\n```", ": We stay home."}},
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			if c.size != 99 && newline != "\n" {
				continue // CR counts towards the size
			}
			var got []string
			for _, chunk := range holds(t, "markdown", settings{size: c.size, overlap: c.overlap}, strings.ReplaceAll(c.text, "\n", newline)) {
				got = append(got, strings.Join(chunk.Headings, "/")+": "+strings.ReplaceAll(chunk.Text, newline, "\n"))
			}
			assert.Equal(t, c.want, got, "%s, with %q", c.why, newline)
		}
	}
}

func TestChunksDoNotShareHeadings(t *testing.T) {
	chunks := chunk(t, strategies.Markdown{Size: 14}, "# A\nIt rains. We stay home.")
	chunks[0].Headings[0] = "changed"
	assert.Equal(t, []string{"A"}, chunks[1].Headings)
}
