package extractive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

type role uint8

const (
	prose    role = iota
	tableRow      // of a table's body
	title         // introduces an answer and is none: a heading, a table's header, a question
)

// A line is a sentence, a heading or a table row.
type line struct {
	span.Span
	role       role
	own        termShares // the terms it holds
	implied    termShares // those, and the terms of what leads up to it
	refersBack bool
}

func (l line) score(weights []float32) float32 {
	score := l.implied.weightBeyond(nil, weights)
	if l.role == title { // quoted only for want of anything else
		score /= 100
	}
	return score
}

// read splits a passage into lines and matches each with the question.
func (m *matcher) read(p strategies.Chunk) []line {
	section, _ := m.match(strings.Join(p.Headings, "\n"))
	var header, previous termShares
	var lines []line
	spans := rows(p.Text, sentence.Split(p.Text))
	for i, s := range spans {
		text := s.Of(p.Text)
		own, addsWords := m.match(text)
		l := line{Span: s, own: own, implied: slices.Clone(own), refersBack: refersBack(text)}
		l.implied.include(section, fromTitle)
		switch {
		case isRule(text):
			continue
		case strings.HasPrefix(text, "#"):
			l.role, header, previous = title, nil, nil
			section, _ = m.match(strings.Join(p.Headings, "\n") + "\n" + text)
		case strings.Contains(text, "|") && i+1 < len(spans) && isRule(spans[i+1].Of(p.Text)):
			l.role, header = title, own
		case strings.HasPrefix(text, "|"):
			l.role, previous = tableRow, nil
			l.implied.include(header, fromTitle)
		default:
			share := float32(fromPrevious)
			if n := len(lines); n > 0 && lines[n-1].role == title {
				share = 1
			}
			l.implied.include(previous, share)
			header, previous = nil, own
			if i+1 < len(spans) && (!addsWords || endsWith(text, "?？؟")) {
				l.role = title
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// rows rejoins the sentences of each table row.
func rows(text string, spans []span.Span) []span.Span {
	joined := spans[:0]
	for _, s := range spans {
		if n := len(joined); n > 0 && text[joined[n-1].Start] == '|' && !strings.Contains(text[joined[n-1].End:s.Start], "\n") {
			joined[n-1].End = s.End
			continue
		}
		joined = append(joined, s)
	}
	return joined
}

// isRule reports whether text is the line of dashes under a table's header.
func isRule(text string) bool { return strings.Trim(text, "|-: \t") == "" }

func endsWith(text, marks string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "*_"))
	return strings.ContainsRune(marks, last)
}

// refersBack reports whether an English sentence opens by pointing at the last.
func refersBack(text string) bool {
	for word := range terms.Words(text) {
		switch word {
		case "It", "They", "This", "These", "That", "Otherwise", "However", "But", "Then":
			return true
		}
		break
	}
	return false
}
