package tokenizer

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestLoadNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokenizer.json")
	_, err := Load(path)
	assert.ErrorIs(t, err, fs.ErrNotExist)

	for _, content := range []string{"", "null", "[]", "{}", letters[:len(letters)-1], "<html>"} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err = Load(path)
		assert.ErrorContains(t, err, path, content)
	}
}

func TestLoadNamesThePartAtFault(t *testing.T) {
	const (
		wordPiece = `"type": "WordPiece", "continuing_subword_prefix": "##", "max_input_chars_per_word": 9`
		textA     = `{"Sequence": {"id": "A", "type_id": 0}}`
	)
	for _, c := range []struct {
		part, value, want string
		unsupported       bool
	}{
		{"model", `{"type": "BPE"}`, "BPE", true},
		{"model", `{"vocab": {}, "merges": []}`, "BPE", true},
		{"model", `{"type": "Unigram", "byte_fallback": true}`, "byte_fallback", true},
		{"normalizer", `{"type": "Sequence", "normalizers": [{"type": "Nmt"}]}`, "Nmt", true},
		{"normalizer", `{"type": "Replace", "pattern": {"Regex": "a.*z"}}`, "a.*z", true},
		{"pre_tokenizer", `{"type": "Sequence", "pretokenizers": [{"type": "ByteLevel"}]}`, "ByteLevel", true},
		{"pre_tokenizer", `{"type": "Metaspace", "replacement": "_", "prepend_scheme": "first"}`, "first", true},
		{"post_processor", `{"type": "RobertaProcessing"}`, "RobertaProcessing", true},

		{"model", `{"type": "WordPiece"}`, "needs vocab", false},
		{"model", `{` + wordPiece + `, "unk_token": "?", "vocab": {"a": 0}}`, "unk_token", false},
		{"model", `{` + wordPiece + `, "vocab": {"a": -1}}`, "-1", false},
		{"model", `{` + wordPiece + `, "vocab": {"a": 4294967296}}`, "4294967296", false},
		{"model", `{"vocab": [["a", -1.5]], "unk_id": 1}`, "unk_id", false},
		{"model", `{"vocab": [], "unk_id": null}`, "unk_id", false},
		{"model", `{"vocab": [["a", 0], ["b"]], "unk_id": 0}`, "entry 1", false},
		{"normalizer", `{"type": "Precompiled", "precompiled_charsmap": "?"}`, "precompiled_charsmap", false},
		{"normalizer", `{"type": "Precompiled", "precompiled_charsmap": "/////w=="}`, "cut short", false},
		{"normalizer", `{"type": "Precompiled", "precompiled_charsmap": "AAAAAA=="}`, "damaged", false},
		{"pre_tokenizer", `{"type": "Metaspace"}`, "replacement", false},
		{"pre_tokenizer", `{"type": "Metaspace", "replacement": "_", "add_prefix_space": false}`, "add_prefix_space", false},
		{"post_processor", `{"type": "BertProcessing"}`, "cls", false},
		{"post_processor", `{"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "<s>", "type_id": 0}}]}`, "<s>", false},
		{"post_processor", `{"type": "TemplateProcessing", "single": [` + textA + `], "pair": [` + textA + `]}`, "pair", false},
		{"added_tokens", `[{"content": 1}]`, "added_tokens", false},
	} {
		v := tinyUnigram
		v.With = map[string]json.RawMessage{c.part: json.RawMessage(c.value)}
		_, err := parse(v.file(t))
		assert.ErrorContains(t, err, c.want, c.value)
		assert.Equal(t, c.unsupported, errors.Is(err, ErrUnsupported), c.value)
	}
}

func TestADamagedCharsMapStillGivesText(t *testing.T) {
	encoded := gjson.GetBytes(tinyUnigram.file(t), "normalizer.normalizers.1.precompiled_charsmap").Str
	sound, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	random, loaded := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		data := slices.Clone(sound)
		for range 20 {
			data[random.IntN(len(data))] = byte(random.IntN(128))
		}
		if normalize, err := parseCharsMap(base64.StdEncoding.EncodeToString(data)); err == nil {
			loaded++
			assert.True(t, utf8.ValidString(normalize("Ｆｕｌｌ ½ ﬁ e\u0301 \t\x01 退")))
		}
	}
	assert.Positive(t, loaded)
}
