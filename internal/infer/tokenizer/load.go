package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrUnsupported is the cause when a tokenizer.json has a part that is not implemented.
var ErrUnsupported = errors.New("not supported")

func unsupported(part, name, want string) error {
	return fmt.Errorf("the %s %.80q is %w; want %s", part, name, ErrUnsupported, want)
}

// Load reads a tokenizer.json. The file's own truncation and padding are ignored.
func Load(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := parse(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(data []byte) (*Tokenizer, error) {
	// gjson walks a large vocabulary without building a tree, but checks nothing.
	if !json.Valid(data) {
		return nil, fmt.Errorf("invalid JSON: %w", json.Unmarshal(data, &struct{}{}))
	}
	file := gjson.ParseBytes(data).Map()
	t := &Tokenizer{}
	var (
		vocab vocabulary
		err   error
	)
	if t.model, vocab, err = parseModel(file["model"]); err != nil {
		return nil, err
	}
	var phrases []string
	if t.normalize, err = parseNormalizer(file["normalizer"], &phrases); err != nil {
		return nil, err
	}
	if t.words, err = parsePreTokenizer(file["pre_tokenizer"]); err != nil {
		return nil, err
	}
	if t.single, t.pair, err = parsePostProcessor(file["post_processor"]); err != nil {
		return nil, err
	}
	added, err := parseAddedTokens(file["added_tokens"], vocab)
	if err != nil {
		return nil, err
	}
	for _, token := range added {
		if token.Normalized {
			token.Content = t.normalize(token.Content)
			t.normalizedTokens.add(token)
		} else {
			t.rawTokens.add(token)
		}
		phrases = append(phrases, token.Content)
	}
	t.separators = t.findSeparators(phrases)
	return t, nil
}

// A vocabulary is a model's tokens.
type vocabulary struct {
	ids     map[string]int32
	size    int32 // counts a repeated token each time
	longest int   // in bytes
}

func (v *vocabulary) add(token string, id int32) {
	if v.ids == nil {
		v.ids = map[string]int32{}
	}
	v.ids[strings.Clone(token)] = id // or it would keep the whole file in memory
	v.size++
	v.longest = max(v.longest, len(token))
}

func parseModel(node gjson.Result) (wordModel, vocabulary, error) {
	if !node.IsObject() {
		return nil, vocabulary{}, errors.New(`there is no "model", so this is not a tokenizer.json`)
	}
	fields := node.Map()
	kind := fields["type"].Str
	if kind == "" { // older files leave it to be told from the fields
		switch {
		case fields["merges"].Exists():
			kind = "BPE"
		case fields["max_input_chars_per_word"].Exists():
			kind = "WordPiece"
		case fields["vocab"].IsArray():
			kind = "Unigram"
		}
	}
	switch kind {
	case "WordPiece":
		m, err := parseWordPiece(fields)
		return m, m.vocabulary, err
	case "Unigram":
		m, err := parseUnigram(fields)
		return m, m.vocabulary, err
	}
	return nil, vocabulary{}, unsupported("tokenizer model", kind, "WordPiece or Unigram")
}

// parseAddedTokens numbers the tokens as Hugging Face does, whatever IDs the file
// states: by the vocabulary, or else in order from its end.
func parseAddedTokens(node gjson.Result, vocab vocabulary) ([]addedToken, error) {
	var tokens []addedToken
	if node.Exists() {
		if err := json.Unmarshal([]byte(node.Raw), &tokens); err != nil {
			return nil, fmt.Errorf("added_tokens: %w", err)
		}
	}
	beyond := map[string]int32{}
	for i, token := range tokens {
		id, known := vocab.ids[token.Content]
		if !known {
			id, known = beyond[token.Content]
		}
		if !known && token.Content != "" {
			id = vocab.size + int32(len(beyond))
			beyond[token.Content] = id
		}
		tokens[i].id = id
	}
	return tokens, nil
}

// parseID reads a token's ID or type.
func parseID(node gjson.Result) (id int32, ok bool) {
	id = int32(node.Int())
	return id, node.Type == gjson.Number && id >= 0 && float64(id) == node.Num
}
