package report

import (
	"bufio"
	"html"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/ragtest/ragtest/internal/base/actions"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
)

func TestMarkdown(t *testing.T) {
	update, err := settings.Update()
	require.NoError(t, err)
	got := sample(t).Markdown(CommentLimit)
	if update == settings.UpdateAll {
		require.NoError(t, os.WriteFile("testdata/comment.md", []byte(got), 0o644))
	}
	want, err := os.ReadFile("testdata/comment.md")
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
}

// rendered parses GitHub's Markdown. It counts every kind of node but text,
// and returns all the visible text, and the part of it outside code.
func rendered(markdown string) (kinds map[string]int, all, prose string) {
	kinds = map[string]int{}
	source := []byte(markdown)
	root := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser().Parse(mdtext.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		leaf, isText := n.(*ast.Text)
		switch {
		case !entering || n.Kind() == ast.KindCodeSpan:
		case isText && n.Parent().Kind() == ast.KindCodeSpan:
			all += string(leaf.Value(source))
		case isText:
			var b strings.Builder
			w := bufio.NewWriter(&b)
			mdhtml.DefaultWriter.Write(w, leaf.Value(source))
			_ = w.Flush()
			plain := html.UnescapeString(b.String())
			all, prose = all+plain, prose+plain
		default:
			kinds[n.Kind().String()]++
		}
		return ast.WalkContinue, nil
	})
	return kinds, all, prose
}

func TestHostileTextLeavesTheMarkdownStructureAlone(t *testing.T) {
	want, _, _ := rendered(poisoned(t, "harmless").Markdown(CommentLimit))
	for _, s := range hostile {
		markdown := poisoned(t, s).Markdown(CommentLimit)
		got, _, prose := rendered(markdown)
		assert.Equal(t, want, got, s)
		// GitHub acts on these after parsing, everywhere but in code.
		assert.NotRegexp(t, `@|#\d|GH-\d|:tada:|\$x|://|www\.`, prose, s)
		assert.True(t, utf8.ValidString(markdown), s)
		assert.NotRegexp(t, `(?m)^\s*::|##\[|\x1b`, markdown, "a workflow may print the comment")
	}
}

func FuzzInline(f *testing.F) {
	for _, s := range hostile {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		kinds, all, prose := rendered("x " + inline(s, 1000) + " x")
		assert.Equal(t, map[string]int{"Document": 1, "Paragraph": 1}, kinds)
		assert.NotContains(t, prose, "@")
		assert.Equal(t, "x "+safetext.Clip(s, 1000)+" x", all)
	})
}

func TestMarkdownFitsAComment(t *testing.T) {
	markdown := crowded(40, 5, strings.Repeat("<長い>", 100)).Markdown(CommentLimit)
	assert.LessOrEqual(t, len(markdown), CommentLimit)
	assert.Contains(t, markdown, "40 gates failed")
	assert.Contains(t, markdown, "| system39 |", "the scores still fit")
	assert.Contains(t, markdown, "Shortened to fit")
}

func TestJobSummaryStaysUnderGitHubsLimit(t *testing.T) {
	path, earlier := t.TempDir()+"/summary", strings.Repeat("x", 750_000)
	require.NoError(t, os.WriteFile(path, []byte(earlier), 0o644))
	r := crowded(40, 5, strings.Repeat("long ", 60))
	for range 6 {
		require.NoError(t, actions.AppendSummary(path, r.JobSummary))
	}
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Less(t, len(data), 1<<20)
	assert.Greater(t, len(data), len(earlier)+CommentLimit)
	assert.True(t, strings.HasPrefix(string(data), earlier+"\n## "))
}
