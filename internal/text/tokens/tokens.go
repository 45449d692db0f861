// Package tokens measures text in the tokens of OpenAI's encodings. A
// vocabulary is loaded on first use, and linked only into programs that name it.
package tokens

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/ragtest/ragtest/internal/text/grapheme"
)

// These are not sync.OnceValue variables, which would keep both vocabularies
// in every binary.
var cl100k, o200k lazyCodec

type lazyCodec struct {
	once  sync.Once
	codec *codec.Codec
}

func (l *lazyCodec) ruler(load func() *codec.Codec) *Ruler {
	l.once.Do(func() { l.codec = load() })
	return &Ruler{codec: l.codec, known: map[string][]uint8{}}
}

// CL100K returns a new Ruler for cl100k_base.
func CL100K() *Ruler { return cl100k.ruler(codec.NewCl100kBase) }

// O200K returns a new Ruler for o200k_base.
func O200K() *Ruler { return o200k.ruler(codec.NewO200kBase) }

// shared keeps the words that [Count] has seen.
var shared struct {
	sync.Mutex
	ruler *Ruler
}

// Count returns the number of cl100k_base tokens in s. It is safe for concurrent use.
func Count(s string) int {
	shared.Lock()
	defer shared.Unlock()
	if shared.ruler == nil {
		shared.ruler = CL100K()
	}
	return shared.ruler.Count(s)
}

// Ruler measures text word by word and remembers the words, which is many times
// faster than encoding it all. It is not safe for concurrent use.
type Ruler struct {
	codec *codec.Codec
	known map[string][]uint8 // the lengths of a word's tokens
	err   error
}

const (
	maxKnown = 1 << 16
	maxToken = 128 // bytes, in both encodings
)

// Count returns the number of tokens in s.
func (r *Ruler) Count(s string) int {
	count := 0
	for s != "" {
		n := wordLen(s)
		count, s = count+len(r.lengths(s[:n])), s[n:]
	}
	return count
}

// Fits reports whether s has at most n tokens.
func (r *Ruler) Fits(s string, n int) bool { return len(s)/maxToken <= n && r.Count(s) <= n }

// Head returns the length of the first n tokens of s, less any part of a code point.
func (r *Ruler) Head(s string, n int) int {
	at := 0
	for stride := 3; at < len(s) && n > 0; {
		// An endless word is read in stretches of about the length still wanted.
		rest := s[at:grapheme.RuneStart(s, at+stride*min(n, len(s))+32)]
		size := wordLen(rest)
		lengths := r.lengths(rest[:size])
		if size == len(rest) && at+size < len(s) {
			// The last tokens of a stretch might have merged with what follows.
			lengths, stride = lengths[:max(0, len(lengths)-2)], min(2*stride, 2*maxToken)
		}
		for _, length := range lengths[:min(n, len(lengths))] {
			at, n = at+int(length), n-1
		}
		if r.err != nil {
			return len(s)
		}
	}
	return grapheme.RuneStart(s, at)
}

// Tail returns the length of the last n tokens of s.
func (r *Ruler) Tail(s string, n int) int {
	for size := 6*min(n, len(s)) + 16; ; size *= 2 {
		from := grapheme.RuneStart(s, max(0, len(s)-size))
		var lengths []uint8
		for rest := s[from:]; rest != ""; {
			word := rest[:wordLen(rest)]
			lengths, rest = append(lengths, r.lengths(word)...), rest[len(word):]
		}
		// The first tokens are in doubt, unless s begins with them.
		if from == 0 || len(lengths)-2 > n {
			size = 0
			for _, length := range lengths[max(0, len(lengths)-n):] {
				size += int(length)
			}
			return len(s) - grapheme.RuneStart(s, len(s)-size)
		}
	}
}

// Err returns the first failure to encode.
func (r *Ruler) Err() error { return r.err }

// lengths returns the length in bytes of each token of word.
func (r *Ruler) lengths(word string) []uint8 {
	lengths, ok := r.known[word]
	if ok {
		return lengths
	}
	// The codec drops DEL and widens invalid bytes. A control character that is
	// one token, as each of those is, keeps the offsets true.
	text := word
	if !utf8.ValidString(word) || strings.Contains(word, "\x7f") {
		text = standIn(word)
	}
	_, tokens, err := r.codec.Encode(text)
	if r.err == nil {
		r.err = err
	}
	lengths = slices.Grow(lengths, len(tokens))
	for _, token := range tokens {
		lengths = append(lengths, uint8(len(token)))
	}
	if len(r.known) == maxKnown {
		clear(r.known)
	}
	r.known[word] = lengths
	return lengths
}

func standIn(word string) string {
	b := []byte(word)
	for i, r := range word {
		if r == 0x7f || r == utf8.RuneError && !strings.HasPrefix(word[i:], "\ufffd") {
			b[i] = 0x01
		}
	}
	return string(b)
}

// wordLen returns the offset of the first place in s that no token spans in
// either encoding: before a space that follows text, or before punctuation
// that follows a letter.
func wordLen(s string) int {
	last := ' '
	for i, r := range s {
		if r == ' ' && !unicode.IsSpace(last) || r >= utf8.RuneSelf && unicode.IsPunct(r) && unicode.IsLetter(last) {
			return i
		}
		last = r
	}
	return len(s)
}
