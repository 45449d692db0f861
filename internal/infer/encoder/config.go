package encoder

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	bert    = "bert"
	deberta = "deberta-v2" // which DeBERTa-v3 is too
)

// classifies has the architectures of each model type, and whether they have a head.
var classifies = map[string]map[string]bool{
	bert:    {"BertModel": false, "BertForSequenceClassification": true},
	deberta: {"DebertaV2Model": false, "DebertaV2ForSequenceClassification": true},
}

// A config is a model's config.json.
type config struct {
	ModelType     string            `json:"model_type"`
	Architectures []string          `json:"architectures"`
	Labels        map[string]string `json:"id2label"`

	Vocabulary       int     `json:"vocab_size"`
	Types            int     `json:"type_vocab_size"`
	MaxTokens        int     `json:"max_position_embeddings"`
	Layers           int     `json:"num_hidden_layers"`
	Heads            int     `json:"num_attention_heads"`
	HiddenSize       int     `json:"hidden_size"`
	IntermediateSize int     `json:"intermediate_size"`
	Activation       string  `json:"hidden_act"`
	Epsilon          float32 `json:"layer_norm_eps"`

	// BERT's.
	PositionEmbedding string `json:"position_embedding_type"`
	Decoder           bool   `json:"is_decoder"`

	// DeBERTa's.
	Buckets           int            `json:"position_buckets"`
	Reach             int            `json:"max_relative_positions"`
	RelativeAttention bool           `json:"relative_attention"`
	AbsolutePositions bool           `json:"position_biased_input"`
	SharedProjections bool           `json:"share_att_key"`
	AttentionTerms    attentionTerms `json:"pos_att_type"`
	RelativeNorm      string         `json:"norm_rel_ebd"`
	PoolerActivation  string         `json:"pooler_hidden_act"`
	Convolution       int            `json:"conv_kernel_size"`
	EmbeddingSize     int            `json:"embedding_size"`
	HeadSize          int            `json:"attention_head_size"`
}

// attentionTerms is written as ["p2c", "c2p"] or as "p2c|c2p".
type attentionTerms []string

func (a *attentionTerms) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*a = strings.Split(joined, "|")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(a))
}

func readConfig(path string) (*config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	// The type comes first, since another type's fields may mean anything.
	var kind struct {
		ModelType string `json:"model_type"`
	}
	if err := json.Unmarshal(data, &kind); err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrCorrupt, path, err)
	}
	if classifies[kind.ModelType] == nil {
		return nil, fmt.Errorf("%w: %s has model_type %q, and only BERT (%q) and DeBERTa-v3 (%q) can be run", ErrUnsupported, path, kind.ModelType, bert, deberta)
	}

	c := defaultConfig(kind.ModelType)
	if err := json.Unmarshal(data, c); err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrCorrupt, path, err)
	}
	if c.Reach < 1 {
		c.Reach = c.MaxTokens
	}
	if c.Labels == nil {
		c.Labels = map[string]string{"0": "LABEL_0", "1": "LABEL_1"}
	}
	if option := c.unsupportedOption(); option != "" {
		return nil, fmt.Errorf("%w: %s has %s", ErrUnsupported, path, option)
	}
	if fault := c.fault(); fault != "" {
		return nil, fmt.Errorf("%w: %s has %s", ErrCorrupt, path, fault)
	}
	return c, nil
}

// defaultConfig has what transformers assumes for an option that is left out.
func defaultConfig(modelType string) *config {
	if modelType == bert {
		return &config{MaxTokens: 512, Types: 2, Activation: "gelu", Epsilon: 1e-12, PositionEmbedding: "absolute"}
	}
	return &config{MaxTokens: 512, Activation: "gelu", Epsilon: 1e-7, PoolerActivation: "gelu", AbsolutePositions: true, RelativeNorm: "none"}
}

// A rule is something that must hold of a field.
type rule struct {
	holds bool
	field string
	value any // only to print
	want  string
}

func firstBroken(rules []rule) string {
	for _, r := range rules {
		if !r.holds {
			value, _ := json.Marshal(r.value) // it came from JSON
			return fmt.Sprintf("%s %s, which must be %s", r.field, value, r.want)
		}
	}
	return ""
}

func within(field string, value, least, greatest int) rule {
	return rule{least <= value && value <= greatest, field, value, fmt.Sprintf("from %d to %d", least, greatest)}
}

func equal[T comparable](field string, value, want T) rule {
	return rule{value == want, field, value, fmt.Sprintf("%#v", want)}
}

// unsupportedOption names an option that would need other arithmetic, if any.
func (c *config) unsupportedOption() string {
	var rules []rule
	for _, name := range c.Architectures {
		_, known := classifies[c.ModelType][name]
		rules = append(rules, rule{known, "the architecture", name, "a plain encoder or one for sequence classification"})
	}
	rules = append(rules, equal("hidden_act", c.Activation, "gelu"), equal("is_decoder", c.Decoder, false))
	if c.ModelType == bert {
		return firstBroken(append(rules, equal("position_embedding_type", c.PositionEmbedding, "absolute")))
	}
	bothTerms := slices.Contains(c.AttentionTerms, "c2p") && slices.Contains(c.AttentionTerms, "p2c")
	return firstBroken(append(rules,
		equal("relative_attention", c.RelativeAttention, true),
		equal("position_biased_input", c.AbsolutePositions, false),
		equal("share_att_key", c.SharedProjections, true),
		equal("norm_rel_ebd", c.RelativeNorm, "layer_norm"),
		equal("pooler_hidden_act", c.PoolerActivation, "gelu"),
		equal("conv_kernel_size", c.Convolution, 0),
		within("position_buckets", c.Buckets, 4, 1024),
		rule{bothTerms, "pos_att_type", c.AttentionTerms, "c2p and p2c"},
		rule{c.EmbeddingSize == 0 || c.EmbeddingSize == c.HiddenSize, "embedding_size", c.EmbeddingSize, "hidden_size"},
		rule{c.HeadSize == 0 || c.HeadSize*c.Heads == c.HiddenSize, "attention_head_size", c.HeadSize, "hidden_size / num_attention_heads"},
	))
}

// fault names a value that no model can have, if any. The limits are well above
// any published encoder's, and keep the size of a matrix within an int.
func (c *config) fault() string {
	rules := []rule{
		within("vocab_size", c.Vocabulary, 1, 1<<24),
		within("max_position_embeddings", c.MaxTokens, 1, 1<<15),
		within("num_hidden_layers", c.Layers, 1, 256),
		within("hidden_size", c.HiddenSize, 1, 1<<13),
		within("intermediate_size", c.IntermediateSize, 1, 1<<15),
		{c.Heads > 0 && c.HiddenSize%c.Heads == 0, "num_attention_heads", c.Heads, "a divisor of hidden_size"},
		{c.Epsilon >= 0, "layer_norm_eps", c.Epsilon, "at least 0"},
	}
	if c.ModelType == bert {
		rules = append(rules, within("type_vocab_size", c.Types, 1, 1<<10))
	} else {
		rules = append(rules, within("type_vocab_size", c.Types, 0, 1<<10), within("max_relative_positions", c.Reach, c.Buckets/2+2, 1<<15))
	}
	if c.hasHead() {
		numbered := len(c.Labels) > 0 && len(c.Labels) <= 1<<15 && len(c.labelsInOrder()) == len(c.Labels)
		rules = append(rules, rule{numbered, "an id2label of length", len(c.Labels), "numbered from 0 without a gap"})
	}
	return firstBroken(rules)
}

func (c *config) hasHead() bool {
	return slices.ContainsFunc(c.Architectures, func(name string) bool { return classifies[c.ModelType][name] })
}

// labelsInOrder stops at the first missing number.
func (c *config) labelsInOrder() []string {
	var labels []string
	for {
		label, ok := c.Labels[strconv.Itoa(len(labels))]
		if !ok {
			return labels
		}
		labels = append(labels, label)
	}
}
