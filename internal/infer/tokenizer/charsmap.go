package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A charsMap is sentencepiece's precompiled table of replacements.
type charsMap struct {
	trie         []trieUnit // a double array, as darts-clone lays it out
	replacements string     // each ends in a zero byte
}

type trieUnit uint32

func (u trieUnit) label() uint32  { return uint32(u) & (1<<31 | 0xFF) }
func (u trieUnit) hasLeaf() bool  { return u&(1<<8) != 0 }
func (u trieUnit) offset() uint32 { return uint32(u) >> 10 << (u & (1 << 9) >> 6) }
func (u trieUnit) value() int     { return int(u &^ (1 << 31)) }

// parseCharsMap reads the trie's size in bytes, the trie, and the replacements.
func parseCharsMap(encoded string) (normalizer, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, fmt.Errorf("precompiled_charsmap: %w", err)
	}
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, errors.New("precompiled_charsmap is cut short")
	}
	m := charsMap{trie: make([]trieUnit, binary.LittleEndian.Uint32(data)/4)}
	for i := range m.trie {
		m.trie[i] = trieUnit(binary.LittleEndian.Uint32(data[4+4*i:]))
	}
	m.replacements = string(data[4+4*len(m.trie):])
	if len(m.trie) == 0 || !utf8.ValidString(m.replacements) {
		return nil, errors.New("precompiled_charsmap is damaged")
	}
	return m.normalize, nil
}

// normalize follows Hugging Face, not sentencepiece: a short grapheme cluster is
// replaced whole if it so much as begins with an entry, and any other rune by rune.
func (m charsMap) normalize(text string) string {
	const shortCluster = 5 // bytes
	var b strings.Builder
	b.Grow(len(text))
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if len(cluster) <= shortCluster {
			if replacement, ok := m.lookup(cluster); ok {
				b.WriteString(replacement)
				continue
			}
		}
		for i, r := range cluster {
			if replacement, ok := m.lookup(cluster[i : i+utf8.RuneLen(r)]); ok {
				b.WriteString(replacement)
			} else {
				b.WriteRune(r)
			}
		}
	}
	// Only a damaged table can point into the middle of a character.
	return strings.ToValidUTF8(b.String(), "\ufffd")
}

// lookup returns the replacement for the shortest entry that begins the text.
func (m charsMap) lookup(text string) (replacement string, ok bool) {
	at := m.trie[0].offset()
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		unit := m.unit(at)
		if unit.label() != uint32(text[i]) {
			break
		}
		at ^= unit.offset()
		if unit.hasLeaf() {
			start := min(m.unit(at).value(), len(m.replacements))
			replacement, _, _ = strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// unit returns a unit that matches nothing for a place outside the trie.
func (m charsMap) unit(at uint32) trieUnit {
	if at >= uint32(len(m.trie)) {
		return 0
	}
	return m.trie[at]
}
