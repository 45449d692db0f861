package offline

import (
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

// lazyRegexp compiles expr on first use, to keep it out of every test binary's start.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return lazyregexp.New("(?i)" + expr)
}

var (
	// hearsay marks a belief, a report or a request to confirm.
	hearsay = lazyRegexp(`\b(heard|hear|read|told|said|says?|saw|think|thought|believe|assume|guess|suppose|understand|know|remember|promised|apparently|supposedly|` +
		`since|given|gehört|gelesen|gesagt|glaube|dachte|angeblich)\b|\b(right|correct|true|oder|n['’]t (it|they|there|i|we))[\pP\s]*$|听说|据说|以为|觉得|对吧|是吧`)
	openQuestion  = lazyRegexp(`^[\pP\s]*((and|but|so|ok|okay|also|then|please|und)[\pP\s]+)*(what|which|who|when|where|how|tell|explain|show|describe|list|was|welche\w*|wer|wann|wo|wie)\b|什么|多少|哪|怎么|几|谁`)
	opensWithVerb = lazyRegexp(`^[\pP\s]*((and|but|so|ok|okay|also|then|und)[\pP\s]+)*(am i|is|are|was|were|do|does|did|has|have|can|could|may|must|should|will|would)(n?['’]t)?\b`)
)

// earlierSentences are the user's, sorted as [claims.Earlier] has them.
type earlierSentences struct{ own, asked, assumed []string }

func sortEarlier(history []golden.Turn) earlierSentences {
	const replyWords = 3
	var e earlierSentences
	for i, turn := range history {
		if turn.Role != sample.User {
			continue
		}
		// "48213" or "It is 48213" after "What is your order number?"
		replies := i > 0 && history[i-1].Role == sample.Assistant && strings.ContainsAny(history[i-1].Content, "?？")
		for _, span := range sentence.Split(turn.Content) {
			s := span.Of(turn.Content)
			asks, personal := strings.ContainsAny(s, "?？") || opensWithVerb().MatchString(s), words.HasFirstPerson(s)
			switch {
			case openQuestion().MatchString(s):
				e.asked = append(e.asked, s)
			case hearsay().MatchString(s):
				e.assumed = append(e.assumed, s)
			case !asks && (personal || replies && strings.Count(s, " ") <= replyWords):
				e.own = append(e.own, s)
			case personal || strings.Count(s, " ") < replyWords && !strings.HasSuffix(s, ".") && !strings.HasSuffix(s, "。"):
				e.asked = append(e.asked, s)
			default:
				e.assumed = append(e.assumed, s)
			}
		}
	}
	return e
}

// GivenEarlier returns what the user said in earlier turns, without what the user only assumed.
func GivenEarlier(history []golden.Turn) []string {
	e := sortEarlier(history)
	return append(e.own, e.asked...)
}

// readEarlier returns nil for an empty history.
func readEarlier(language words.Language, history []golden.Turn) *claims.Earlier {
	if len(history) == 0 {
		return nil
	}
	e := sortEarlier(history)
	return &claims.Earlier{Own: words.Read(language, e.own...), Asked: words.Read(language, e.asked...), Assumed: words.Read(language, e.assumed...)}
}

// statementWith returns the first sentence of own that has one of got's words.
func statementWith(own, got *words.Text, repeated []int) string {
	for _, i := range repeated {
		if at := own.First(got.Words[i].Key); at >= 0 {
			return own.Quote(own.SentenceOf(at))
		}
	}
	return ""
}

// withoutParticulars turns "Order 48213 ships today" into "Order ships today". It
// returns "" if none of the repeated words is a name or a number with no unit.
func withoutParticulars(got *words.Text, repeated []int) string {
	var b strings.Builder
	copied := 0
	for _, i := range repeated {
		if w := &got.Words[i]; w.Name || w.Kind == words.Number && w.Unit == nil {
			b.WriteString(got.Raw[copied:w.Start])
			copied = w.End
		}
	}
	if copied == 0 {
		return ""
	}
	return b.String() + got.Raw[copied:]
}
