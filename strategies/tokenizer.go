package strategies

import (
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/tokens"
)

// Tokenizer counts tokens. Set one on a chunker to give its Size and Overlap in
// tokens. It must be safe for concurrent use if the chunker is to be.
type Tokenizer interface {
	Count(text string) (int, error)
}

// CL100K returns cl100k_base, the encoding of OpenAI's embedding models and of
// GPT-4. It needs no network, and reads markers such as <|endoftext|> as text.
func CL100K() Tokenizer { return encoding(tokens.CL100K) }

// O200K returns o200k_base, the encoding of GPT-4o. Otherwise it is like [CL100K].
func O200K() Tokenizer { return encoding(tokens.O200K) }

// encoding is a built-in Tokenizer, which also knows where its tokens end.
type encoding func() *tokens.Ruler

func (e encoding) Count(text string) (int, error) {
	ruler := e()
	return ruler.Count(text), ruler.Err()
}

func (e encoding) ruler() split.Ruler { return e() }

func rulerFor(t Tokenizer, text string) split.Ruler {
	switch t := t.(type) {
	case nil:
		return split.Runes{Valid: utf8.ValidString(text)}
	case interface{ ruler() split.Ruler }: // not encoding itself, which would link the codec in
		return t.ruler()
	default:
		return &split.Counter{Count: t.Count}
	}
}
