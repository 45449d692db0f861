package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/infer/encoder"
	"github.com/ragtest/ragtest/internal/infer/hub"
)

// embedding is how sentence-transformers makes a vector of a text.
type embedding struct {
	pooling   encoder.Pooling
	maxTokens int
	lowerCase bool
}

// minTokens leaves room for one token between the special ones.
const minTokens = 3

// readEmbedding reads sentence-transformers' files. A model without them gets
// the mean of all the tokens that it can take, as it does there.
func readEmbedding(ctx context.Context, snapshot *hub.Snapshot) (e embedding, err error) {
	poolingFile, listed, err := readModules(ctx, snapshot)
	if err != nil {
		return e, err
	}
	var options map[string]json.RawMessage
	found, err := readJSON(ctx, snapshot, poolingFile, &options)
	switch {
	case err != nil:
		return e, err
	case found:
		if e.pooling, err = poolingOf(poolingFile, options); err != nil {
			return e, err
		}
	case listed:
		return e, fmt.Errorf("%w: %q, which modules.json names", hub.ErrMissingFile, poolingFile)
	}

	var config struct {
		MaxTokens *float64 `json:"max_seq_length"`
		LowerCase bool     `json:"do_lower_case"`
	}
	if _, err := readJSON(ctx, snapshot, "sentence_bert_config.json", &config); err != nil {
		return e, err
	}
	limit := struct {
		MaxTokens float64 `json:"model_max_length"` // 1e30 stands for none
	}{math.MaxInt32}
	if config.MaxTokens != nil {
		limit.MaxTokens = *config.MaxTokens
	} else if _, err := readJSON(ctx, snapshot, "tokenizer_config.json", &limit); err != nil {
		return e, err
	}
	if limit.MaxTokens < minTokens {
		return e, fmt.Errorf("%w: its max_seq_length or model_max_length is %v, which leaves no room for a text", encoder.ErrCorrupt, limit.MaxTokens)
	}
	e.maxTokens, e.lowerCase = int(min(limit.MaxTokens, math.MaxInt32)), config.LowerCase
	return e, nil
}

// readModules refuses any step but the encoder, its pooling and normalisation.
// It returns the pooling's file, and whether modules.json says that there is one.
func readModules(ctx context.Context, snapshot *hub.Snapshot) (poolingFile string, listed bool, err error) {
	var modules []struct{ Path, Type string }
	found, err := readJSON(ctx, snapshot, "modules.json", &modules)
	if !found || err != nil {
		return "1_Pooling/config.json", false, err
	}
	steps := make([]string, len(modules))
	for i, module := range modules {
		if steps[i] = module.Type; strings.HasPrefix(module.Type, "sentence_transformers.") {
			steps[i] = module.Type[strings.LastIndex(module.Type, ".")+1:]
		}
	}
	known := []string{"Transformer", "Pooling", "Normalize"}
	if !slices.Equal(steps, known) && !slices.Equal(steps, known[:2]) || modules[0].Path != "" {
		return "", false, fmt.Errorf("%w: modules.json has the steps %.80q, and only a Transformer in the top folder, Pooling and Normalize can be run",
			encoder.ErrUnsupported, steps[:min(len(steps), 8)])
	}
	return modules[1].Path + "/config.json", true, nil
}

// poolingOf reads both forms: "pooling_mode": "cls", and "pooling_mode_cls_token": true.
func poolingOf(file string, options map[string]json.RawMessage) (encoder.Pooling, error) {
	var modes []string
	var mode string
	if named := options["pooling_mode"]; json.Unmarshal(named, &mode) == nil && mode != "" {
		modes = []string{mode}
	} else if json.Unmarshal(named, &modes) != nil || modes == nil {
		on := map[string]bool{"mean_tokens": true} // unless it is turned off
		for option, value := range options {
			if mode, ok := strings.CutPrefix(option, "pooling_mode_"); ok {
				on[mode] = string(value) != "false"
			}
		}
		maps.DeleteFunc(on, func(_ string, on bool) bool { return !on })
		modes = slices.Sorted(maps.Keys(on))
	}
	switch all := strings.Join(modes, " and "); all {
	case "mean", "mean_tokens":
		return encoder.MeanPooling, nil
	case "cls", "cls_token":
		return encoder.FirstTokenPooling, nil
	default:
		return 0, fmt.Errorf("%w: %s pools by %.80q, and only the mean or the first token can be used", encoder.ErrUnsupported, file, all)
	}
}

func readJSON[T any](ctx context.Context, snapshot *hub.Snapshot, name string, into *T) (found bool, err error) {
	data, err := snapshot.ReadFile(ctx, name)
	if errors.Is(err, hub.ErrMissingFile) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into); err != nil {
		return false, fmt.Errorf("%w: %s: %w", encoder.ErrCorrupt, name, err)
	}
	return true, nil
}

// prepare returns text as the tokenizer is to get it.
func (e embedding) prepare(text string) string {
	if text = strings.TrimSpace(text); e.lowerCase {
		return strings.ToLower(text)
	}
	return text
}

// normalize gives the same bits everywhere: the square of a float32 is exact as
// a float64, so it does not matter whether the compiler fuses it with the sum.
func normalize(vector []float32) error {
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	if squares == 0 {
		return fmt.Errorf("%w: it gives a vector of zeros", encoder.ErrCorrupt)
	}
	length := math.Sqrt(squares)
	for i, v := range vector {
		vector[i] = float32(float64(v) / length)
	}
	return nil
}
