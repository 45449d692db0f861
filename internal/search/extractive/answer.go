// Package extractive picks the sentences of some passages that answer a question.
package extractive

import (
	"math"
	"strings"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

const (
	fromTitle    = 0.7  // what a term in a heading or a table's header is worth to the text below
	fromPrevious = 0.4  // what a term is worth to the next sentence
	rankPenalty  = 0.15 // how much less each later passage is trusted
	worthAdding  = 0.25 // how much more of the question a neighbour must cover to be quoted too
	longWord     = 4    // bytes, past which a word is no rarer for being longer
	longestList  = 8    // sentences quoted after a colon
)

// Answer returns the slice of one chunk that best answers question, or "" if
// none shares a telling word with it. Chunks come best first. The earlier
// turns choose among the matches of a question that does not stand alone.
//
// Front matter and imports are never quoted. docs, which may be nil, tells where
// they are in a chunk that was cut from the middle of them.
func Answer(question string, earlier []conversation.Turn, chunks []strategies.Chunk, docs Documents) string {
	passages, ranks := docs.quotable(chunks)
	asked := terms.Question(question)
	var subject [][]float32
	if len(earlier) > 0 && !conversation.StandsAlone(question) {
		asked, subject = conversation.Asked(question), subjectShares(conversation.AddedTerms(question, earlier), passages)
	}
	read, weights := readAll(asked, passages)

	var bestScore float32
	var passage, at int
	for i, lines := range read {
		for j, l := range lines {
			score := l.score(weights) / float32(1+float32(rankPenalty*float32(ranks[i])))
			if subject != nil {
				score *= 1 + subject[i][j]
			}
			if score > bestScore {
				bestScore, passage, at = score, i, j
			}
		}
	}
	if bestScore == 0 {
		return ""
	}
	text, lines := passages[passage].Text, read[passage]
	first, last := widen(text, lines, at, weights)
	return text[lines[first].Start:lines[last].End]
}

// readAll matches the lines of each passage with a question, and weighs its terms.
func readAll(question []terms.QuestionTerm, passages []strategies.Chunk) (read [][]line, weights []float32) {
	m := newMatcher(question)
	for _, p := range passages {
		read = append(read, m.read(p))
	}
	return read, termWeights(m.terms, read)
}

// termWeights rates each term of the question by how few sentences hold it. So few
// sentences are little to go on, so it also trusts that short words are common.
func termWeights(terms []string, read [][]line) []float32 {
	weights := make([]float32, len(terms))
	n := 0
	for _, lines := range read {
		n += len(lines)
		for _, l := range lines {
			for t, share := range l.own {
				weights[t] += share
			}
		}
	}
	for t, holders := range weights {
		length := min(len(terms[t]), longWord)
		weights[t] = float32(float64(length) * math.Log(1+float64(n)/float64(max(holders, 1))))
	}
	return weights
}

// widen returns the first and last of the lines to quote with the one at best.
func widen(text string, lines []line, best int, weights []float32) (first, last int) {
	first, last = best, best
	if lines[best].role == tableRow {
		return first, last
	}
	own := lines[best].own
	enough := worthAdding * own.weightBeyond(nil, weights)
	adds := func(i int) bool {
		more := lines[i].own.weightBeyond(own, weights)
		return more > 0 && more >= enough
	}
	sameParagraph := func(i int) bool { // as the line before
		return lines[i].role == prose && lines[i-1].role == prose && !blankBetween(text, lines[i-1], lines[i])
	}
	if best > 0 && sameParagraph(best) && adds(best-1) {
		first--
	}
	if best+1 < len(lines) && sameParagraph(best+1) && (adds(best+1) || lines[best+1].refersBack) {
		last++
	}
	if last+1 < len(lines) && endsWith(lines[last].Of(text), ":：") {
		last++
		for last+1 < len(lines) && last-best < longestList && !blankBetween(text, lines[last], lines[last+1]) {
			last++
		}
	}
	return first, last
}

func blankBetween(text string, a, b line) bool { return strings.Count(text[a.End:b.Start], "\n") > 1 }
