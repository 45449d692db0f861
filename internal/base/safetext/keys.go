package safetext

import (
	"encoding/binary"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode"
)

// Local servers take placeholder keys such as "ollama" or "not-needed", which
// ordinary text holds too. Lengths are in bytes.
const (
	// MinDistinctive is the length from which a key is no ordinary word or number.
	MinDistinctive = 12
	// window is the shortest key or piece of one that is masked, if it mixes letters and digits.
	window = 8
	// longPiece is the length from which a piece of a key is no coincidence.
	longPiece = 16
)

// keyVariables are those from which the known providers' SDKs take a key.
var keyVariables = []string{
	"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN",
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENROUTER_API_KEY",
	"AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
	"OLLAMA_API_KEY", "CO_API_KEY", "COHERE_API_KEY", "JINA_API_KEY", "VOYAGE_API_KEY",
}

// known lasts for the process, since text may be printed long after the key in it was used.
var known keyring

// Hide has key masked from now on, unless it may be a placeholder.
func Hide(key string) { known.add(key) }

// currentKeys returns those given to [Hide], and those that the environment has held.
func currentKeys() *keyring {
	for _, name := range keyVariables {
		// os.Getenv would add a line to go test's log of inputs for every text printed.
		value, _ := syscall.Getenv(name)
		known.add(value)
	}
	return &known
}

// Spellings returns key as it is, and as JSON and URLs escape it.
func Spellings(key string) []string {
	quoted, _ := json.Marshal(key)
	escaped := string(quoted[1 : len(quoted)-1])
	return []string{key, escaped, strings.ReplaceAll(key, "/", `\/`), strings.ReplaceAll(escaped, "/", `\/`), url.QueryEscape(key)}
}

// keyring finds pieces of keys as well as whole ones: a chunker, a judge or
// the system under test may have cut the text before it gets here.
type keyring struct {
	mu      sync.RWMutex
	keys    map[string]bool
	windows map[uint64]bool     // of every spelling
	short   map[uint64][]string // the spellings below longPiece, by their first window
	filter  [1 << 16]bool       // by bucket; it spares most windows of a text the map
}

func windowAt(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+window])) }

func bucket(w uint64) uint16 { return uint16(w * 0x9e3779b97f4a7c15 >> 48) }

func isMixed(s string) bool {
	return strings.ContainsFunc(s, unicode.IsLetter) && strings.ContainsFunc(s, unicode.IsDigit)
}

func (k *keyring) add(key string) {
	key = strings.TrimSpace(key)
	if len(key) < window || len(key) < MinDistinctive && !isMixed(key) || k.has(key) {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.keys == nil {
		k.keys, k.windows, k.short = map[string]bool{}, map[uint64]bool{}, map[uint64][]string{}
	}
	k.keys[key] = true
	for _, s := range slices.Compact(Spellings(key)) {
		for i := 0; i+window <= len(s); i++ {
			w := windowAt(s, i)
			k.windows[w], k.filter[bucket(w)] = true, true
		}
		if first := windowAt(s, 0); len(s) < longPiece {
			k.short[first] = append(k.short[first], s)
		}
	}
}

func (k *keyring) has(key string) bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.keys[key]
}

func (k *keyring) empty() bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return len(k.keys) == 0
}

// piece is a range of a text that comes from a key.
type piece struct {
	start, end int
	certain    bool // it is a whole key, or a long part of one
}

// find returns the pieces of keys in s, in order.
func (k *keyring) find(s string) []piece {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if len(k.keys) == 0 {
		return nil
	}
	var pieces []piece
	for i := 0; i+window <= len(s); i++ {
		w := windowAt(s, i)
		if !k.filter[bucket(w)] || !k.windows[w] {
			continue
		}
		if len(pieces) == 0 || pieces[len(pieces)-1].end < i {
			pieces = append(pieces, piece{start: i})
		}
		p := &pieces[len(pieces)-1]
		p.end = i + window
		p.certain = p.certain || p.end-p.start >= longPiece ||
			slices.ContainsFunc(k.short[w], func(key string) bool { return strings.HasPrefix(s[i:], key) })
	}
	return slices.DeleteFunc(pieces, func(p piece) bool { return !p.certain && !isMixed(s[p.start:p.end]) })
}
