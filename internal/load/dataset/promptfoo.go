package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

func isPromptfoo(v syntax.Value) bool {
	return v.Get("vars").Kind == syntax.Object || v.Get("testCase").Kind == syntax.Object
}

// statesAnswer reports whether the value of such an assertion is the whole expected answer.
func statesAnswer(kind string) bool {
	kind, _, _ = strings.Cut(kind, ":") // similar:cosine
	return kind == "factuality" || kind == "model-graded-factuality" || kind == "similar" || kind == "equals"
}

// fromPromptfoo reads a test, or the result of one.
func (l *loader) fromPromptfoo(v, defaults syntax.Value) {
	var fields []syntax.Value
	if test := v.Get("testCase"); test.Kind == syntax.Object {
		fields = append(fields, v.Get("response").Get("output").WithKey("providerOutput"), v.Get("response").Get("error").WithKey("error"))
		v = test
	}
	vars := v.Get("vars").WithDefaults(defaults.Get("vars"))
	for i, m := range vars.Items {
		vars.Items[i] = l.include(m)
	}
	byName := byKey(vars.Items)
	for _, m := range vars.Items {
		fields = append(fields, l.fillTemplate(m, byName))
	}
	for _, m := range v.Items {
		if m.Key != "vars" && m.Key != "assert" {
			fields = append(fields, m)
		}
	}
	asserts := v.Get("assert").Items
	if v.Get("options").Get("disableDefaultAsserts").Text != "true" {
		asserts = slices.Concat(asserts, defaults.Get("assert").Items)
	}
	answers, rest := l.splitAssertions(asserts, false)
	fields = append(fields, syntax.Value{Kind: syntax.List, Key: "assert", Line: v.Line, Items: rest})
	phrases := l.assertedPhrases(asserts, byName, false)
	fields = append(fields, withScoringDoubt(withScoringDoubt(phrases, v), defaults)...)
	l.addRow(v.Line, l.withAnswer(fields, answers, byName)...)
}

func (l *loader) splitAssertions(asserts []syntax.Value, inTemplate bool) (answers, rest []syntax.Value) {
	for _, a := range asserts {
		switch kind, ref := a.Get("type").Text, a.Get("$ref"); {
		case ref.Scalar():
			name, local := strings.CutPrefix(ref.Text, "#/assertionTemplates/")
			if template, ok := l.assertionTemplates[name]; !local || !ok || inTemplate {
				l.fail(ref.Line, "the assertion %s may hold the expected answer; only a test's $ref to assertionTemplates is followed", quote(ref.Text))
			} else if l.countWork(template) {
				inner, others := l.splitAssertions([]syntax.Value{template}, true)
				answers, rest = append(answers, inner...), append(rest, others...)
			}
		case kind == "assert-set":
			inner, others := l.splitAssertions(a.Get("assert").Items, inTemplate)
			answers, rest = append(answers, inner...), append(rest, others...)
		// A transformed output is not the answer.
		case statesAnswer(kind) && !a.Get("value").Blank() && a.Get("transform").Blank():
			answers = append(answers, a.Get("value"))
		default:
			rest = append(rest, a)
		}
	}
	return answers, rest
}

// withAnswer adds the expected answer that a row's assertions state.
func (l *loader) withAnswer(fields, answers []syntax.Value, vars map[string]syntax.Value) []syntax.Value {
	if len(answers) == 0 {
		return fields
	}
	for i, a := range answers {
		answers[i] = l.fillTemplate(l.include(a), vars)
	}
	answer := answers[0].WithKey(assertionKey)
	first := strings.TrimSpace(answer.String())
	for _, a := range answers[1:] {
		if strings.TrimSpace(a.String()) != first {
			why := fmt.Sprintf("the assertions give two expected answers, %s and %s; keep one", quote(first), quote(a.String()))
			answer.Doubt = &syntax.Doubt{Why: why, Fatal: true}
		}
	}
	return append(fields, answer)
}

// include replaces file://name with the text of that file, as promptfoo does.
func (l *loader) include(v syntax.Value) syntax.Value {
	if v.Kind == syntax.List {
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = l.include(item)
		}
	}
	name, ok := strings.CutPrefix(v.Text, "file://")
	if !ok {
		return v
	}
	file, ok := l.includedFiles[name]
	if !ok {
		var err error
		if file.Text, err = l.readIncluded(name); err != nil || !l.countWork(file) {
			file = syntax.Value{Text: v.Text, Doubt: &syntax.Doubt{Why: fmt.Sprintf("%s: %v", quote(v.Text), err), Fatal: true}}
		}
		l.includedFiles[name] = file
	}
	v.Kind, v.Text, v.Doubt = syntax.String, file.Text, file.Doubt
	return v
}

// readIncluded stays below the set's folder, since what it reads may be sent to a model.
func (l *loader) readIncluded(name string) (string, error) {
	if ext := strings.ToLower(filepath.Ext(name)); ext != ".txt" && ext != ".md" {
		return "", errors.New("only .txt and .md files are read; write the text here")
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(l.path))
	if err != nil {
		return "", textfile.Cause(err)
	}
	outside := errors.New("only files below this file's folder are read")
	if !filepath.IsLocal(name) {
		return "", outside
	}
	path, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if err != nil {
		return "", textfile.Cause(err)
	}
	if rel, err := filepath.Rel(dir, path); err != nil || !filepath.IsLocal(rel) {
		return "", outside
	}
	content, warning, err := textfile.Read(path)
	if warning != "" {
		l.warn(0, "%s: %s", quote(name), warning)
	}
	for line, fenced := range textfile.Conflicts(content) {
		if !fenced {
			return "", fmt.Errorf("line %d %s", line, textfile.ConflictProblem)
		}
		l.warn(0, "%s: line %d %s", quote(name), line, fencedConflict)
	}
	return strings.TrimSpace(content), err
}

// fillTemplate fills in {{name}}. Any other template would need promptfoo to run it.
func (l *loader) fillTemplate(v syntax.Value, vars map[string]syntax.Value) syntax.Value {
	if !strings.Contains(v.Text, "{{") && !strings.Contains(v.Text, "{%") {
		return v
	}
	var b strings.Builder
	for rest := v.Text; ; {
		before, after, opened := strings.Cut(rest, "{{")
		name, after, closed := strings.Cut(after, "}}")
		value := vars[strings.TrimSpace(name)]
		if !opened && !strings.Contains(v.Text, "{%") {
			v.Text = b.String() + before
			return v
		}
		if !closed || !value.Scalar() || !l.countWork(value) || strings.Contains(value.Text, "{{") || b.Len() > 1<<20 {
			v.Doubt = &syntax.Doubt{Why: fmt.Sprintf("%s is a template that only promptfoo can fill in", quote(v.Text)), Fatal: true}
			return v
		}
		if value.Doubt != nil {
			v.Doubt = value.Doubt
		}
		b.WriteString(before + value.Text)
		rest = after
	}
}

func isAssertionColumn(name string) bool {
	return strings.EqualFold(trimNumber(name), "__expected")
}

// fromPromptfooRow rewrites the special columns of promptfoo's CSV.
func (l *loader) fromPromptfooRow(row syntax.Value) syntax.Value {
	var fields, answers, asserts []syntax.Value
	for _, v := range row.Items {
		if !isAssertionColumn(v.Key) {
			if name, ok := strings.CutPrefix(v.Key, "__metadata:"); ok {
				v = syntax.Value{Kind: syntax.Object, Key: "metadata", Line: v.Line, Items: []syntax.Value{v.WithKey(strings.TrimSuffix(name, "[]"))}}
			}
			fields = append(fields, l.include(v))
		} else if answer, ok := l.cellAnswer(v.Text); ok {
			v.Text = answer
			answers = append(answers, v)
		} else {
			fields = append(fields, v.WithKey("assert"+strings.TrimPrefix(v.Key, trimNumber(v.Key))))
			asserts = append(asserts, v)
		}
	}
	vars := byKey(fields)
	for _, a := range asserts {
		kind, value, _ := strings.Cut(a.Text, ":")
		phrases := l.phraseAssertion(kind, stringValue("", strings.TrimSpace(value), a.Line), vars)
		fields = append(fields, withScoringDoubt(phrases, syntax.Value{Kind: syntax.Object, Items: []syntax.Value{vars["__threshold"].WithKey("threshold")}})...)
	}
	row.Items = l.withAnswer(fields, answers, vars)
	return row
}

// newerAssertion matches the kinds of assertion that the first release took for answers.
var newerAssertion = regexp.MustCompile(`^\s*(not-)?(agent-rubric|skill-used|tool-call-f1|rouge-[ls]|trajectory:[a-z]+(-[a-z]+)+|promptfoo:redteam:[\w:-]+)(\([\d.]+\))?(:|\s*$)`)

// cellAnswer is [assertedAnswer] for all kinds of assertion. A user who names the
// column as the expected answer gets the first release's reading.
func (l *loader) cellAnswer(cell string) (string, bool) {
	if newerAssertion.MatchString(cell) && !isAssertionColumn(l.vocab.named[expected]) {
		if l.vocab.named[expected] == "" {
			l.noteEarlierReading("took assertions such as agent-rubric and trajectory:tool-used for expected answers", "__expected")
		}
		return "", false
	}
	return assertedAnswer(cell)
}

// assertedAnswer reads "factuality:text", "similar(0.8):text" or bare text.
func assertedAnswer(cell string) (string, bool) {
	head, value, _ := strings.Cut(cell, ":")
	kind, _, _ := strings.Cut(head, "(")
	if statesAnswer(kind) {
		for _, measure := range []string{"cosine", "dot", "euclidean"} {
			if rest, ok := strings.CutPrefix(value, measure); kind == "similar" && ok && strings.IndexAny(rest, "(:") == 0 {
				_, value, _ = strings.Cut(rest, ":")
			}
		}
		return strings.TrimSpace(value), head != cell
	}
	if kind == "file" {
		return cell, strings.HasSuffix(cell, ".txt") || !strings.HasPrefix(value, "//")
	}
	return cell, !isAssertion(strings.TrimPrefix(kind, "not-"), head != cell)
}

func isAssertion(kind string, valued bool) bool {
	switch kind {
	case "contains", "icontains", "starts-with", "regex", "javascript", "fn", "eval", "python", "ruby", "grade", "llm-rubric",
		"g-eval", "webhook", "levenshtein", "rouge-n", "bleu", "gleu", "meteor", "classifier", "moderation", "latency", "cost",
		"perplexity", "perplexity-score", "answer-relevance", "select-best", "max-score", "guardrails", "finish-reason", "pi",
		"word-count", "search-rubric", "conversation-relevance", "equals", "similar", "factuality":
		return valued || strings.Contains(kind, "-")
	}
	family, _, _ := strings.Cut(kind, "-")
	return family != kind && !strings.Contains(kind, " ") && (slices.Contains([]string{"is", "contains", "icontains", "trace"}, family) ||
		strings.HasPrefix(kind, "model-graded-") || slices.Contains([]string{"context-recall", "context-relevance", "context-faithfulness"}, kind))
}
