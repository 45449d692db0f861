package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// QuotedText is evidence or a retrieved context, as a file gives it.
type QuotedText struct {
	Doc, Text string
	Start     *int
}

// quotedTexts reads evidence or retrieved text.
func (l *loader) quotedTexts(values []syntax.Value, as role) []QuotedText {
	var out []QuotedText
	for _, v := range values {
		v, ok := l.parseEmbedded(v, as)
		if !ok || !l.checkDoubt(v, as) {
			continue
		}
		v.Doubt = nil
		items := v.Items
		switch {
		case v.Scalar() && l.pipeJoined && strings.Contains(v.Text, "|"):
			items = l.splitPipeJoined(v, as)
		case v.Kind != syntax.List && !v.Blank():
			items = []syntax.Value{v}
		}
		for _, item := range items {
			out = l.appendQuotedText(out, item, as, l.columns[v.Key].key == "evidence")
		}
	}
	return out
}

// splitPipeJoined undoes deepeval's joining of a list, which does not escape a | in the text.
func (l *loader) splitPipeJoined(v syntax.Value, as role) []syntax.Value {
	if strings.Contains(v.Text, "|\n|") || strings.Contains(v.Text, "-|-") || strings.Contains(v.Text, "- | -") {
		if as == evidence {
			l.fail(v.Line, "the evidence has a table in it, so its | cannot be told from those that join deepeval's lists; save the set as JSON")
		}
		return []syntax.Value{v}
	}
	return l.split(v, "|")
}

func textMember(v syntax.Value) syntax.Value {
	for _, want := range []string{"text", "content", "pagecontent", "quote", "context"} {
		if i := slices.IndexFunc(v.Items, func(m syntax.Value) bool { return hasKey(m.Key, want) }); i >= 0 {
			return v.Items[i]
		}
	}
	return syntax.Value{}
}

// hasKey reports whether a name has that key.
func hasKey(name, key string) bool {
	return name == key || name != "doc" && name != "text" && name != "start" && keyOf(name) == key
}

// appendQuotedText keeps the white space around a quote, since offsets count it.
// In our own format, an unknown key is a mistake.
func (l *loader) appendQuotedText(out []QuotedText, v syntax.Value, as role, ownFormat bool) []QuotedText {
	var p QuotedText
	if v.Kind == syntax.Object {
		body := textMember(v)
		if own := v.Get("evidence_text"); body.Kind == syntax.Null && own.Scalar() { // FinanceBench, whose other keys name no document by its ID
			body, ownFormat = own, false
		}
		for _, m := range v.Items {
			switch {
			case body.Kind != syntax.Null && m.Key == body.Key:
			case hasKey(m.Key, "doc"):
				p.Doc, _ = l.text(m, doc)
			case ownFormat && hasKey(m.Key, "start"):
				p.Start = l.offset(m)
			case ownFormat && !hasKey(m.Key, "text"):
				l.fail(m.Line, "the evidence has the unknown key %s; its keys are doc, text and start", quote(m.Key))
			}
		}
		if body.Blank() && (as == evidence || body.Kind == syntax.Null) {
			l.fail(v.Line, "the %s %s has no text", as, quote(v.String()))
		}
		v = body
	}
	if len(v.Items) > 0 {
		advice := ""
		if as == evidence {
			advice = `; to do without it, load with golden.Columns{Evidence: "-"}`
		}
		l.fail(v.Line, "the %s must be a list of texts, but holds %s%s", as, quote(v.String()), advice)
		return out
	}
	if !l.checkDoubt(v, as) || v.Blank() {
		return out
	}
	if p.Text = trimToolPrefix(textfile.Newlines(v.Text)); strings.TrimSpace(p.Text) == "" {
		return out
	}
	return append(out, p)
}

// trimToolPrefix drops what deepeval and ragas's multi-hop generator put before a
// passage, since no document has it.
func trimToolPrefix(passage string) string {
	if strings.HasPrefix(passage, "deepeval_source=") {
		if _, body, ok := strings.Cut(passage, ",deepeval_context="); ok {
			return body
		}
	}
	if rest, ok := strings.CutPrefix(passage, "<"); ok {
		if hop, body, ok := strings.Cut(rest, "-hop>\n\n"); ok && isIndex(hop) {
			return body
		}
	}
	return passage
}

func (l *loader) offset(v syntax.Value) *int {
	if v.Blank() {
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(v.Text), ".0"))
	if err != nil || n < 0 {
		l.fail(v.Line, "the evidence's start must be a byte offset, but is %s", quote(v.String()))
		return nil
	}
	return &n
}
