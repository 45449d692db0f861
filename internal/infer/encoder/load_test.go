package encoder

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOtherSpellingsOfTheSameModel(t *testing.T) {
	inputs := randomInputs(9)
	embed := func(dir string) [][]float32 {
		vectors, err := mustLoad(t, dir).Embed(t.Context(), inputs, MeanPooling)
		require.NoError(t, err)
		return vectors
	}

	old := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")
	f := readFiles(t, tinyEmbedder).renamed(func(name string) string { return "bert." + old.Replace(name) })
	for _, field := range []string{"architectures", "hidden_act", "layer_norm_eps", "type_vocab_size", "max_position_embeddings"} {
		delete(f.config, field)
	}
	require.Equal(t, embed(tinyFolder(tinyEmbedder)), embed(f.write(t)))

	f = readFiles(t, tinyNLI).renamed(func(name string) string { return strings.TrimPrefix(name, "deberta.") })
	f.config["architectures"], f.config["pos_att_type"] = []string{"DebertaV2Model"}, "p2c|c2p"
	require.Equal(t, embed(tinyFolder(tinyNLI)), embed(f.write(t)))
}

func TestBadConfigs(t *testing.T) {
	for _, c := range []struct {
		model, field string
		value        any
		want         error
		cause        string // if not the field
	}{
		{tinyEmbedder, "model_type", "xlm-roberta", ErrUnsupported, "xlm-roberta"},
		{tinyEmbedder, "architectures", []string{"BertForTokenClassification"}, ErrUnsupported, "BertForTokenClassification"},
		{tinyEmbedder, "hidden_act", "gelu_new", ErrUnsupported, "gelu_new"},
		{tinyEmbedder, "position_embedding_type", "relative_key", ErrUnsupported, "relative_key"},
		{tinyEmbedder, "is_decoder", true, ErrUnsupported, ""},
		{tinyNLI, "relative_attention", false, ErrUnsupported, ""},
		{tinyNLI, "position_biased_input", true, ErrUnsupported, ""},
		{tinyNLI, "share_att_key", false, ErrUnsupported, ""},
		{tinyNLI, "norm_rel_ebd", "none", ErrUnsupported, ""},
		{tinyNLI, "pooler_hidden_act", "tanh", ErrUnsupported, ""},
		{tinyNLI, "conv_kernel_size", 3, ErrUnsupported, ""},
		{tinyNLI, "position_buckets", -1, ErrUnsupported, ""},
		{tinyNLI, "pos_att_type", []string{"c2p"}, ErrUnsupported, ""},
		{tinyNLI, "embedding_size", 6, ErrUnsupported, ""},
		{tinyNLI, "attention_head_size", 64, ErrUnsupported, ""},

		{tinyNLI, "max_relative_positions", 100, ErrCorrupt, ""},
		{tinyNLI, "max_position_embeddings", 1 << 30, ErrCorrupt, ""},
		{tinyNLI, "id2label", map[string]string{"0": "a", "1": "b", "3": "c"}, ErrCorrupt, ""},
		{tinyNLI, "id2label", nil, ErrCorrupt, "classifier.weight"},
		{tinyEmbedder, "architectures", []string{"BertForSequenceClassification"}, ErrCorrupt, "classifier.weight"},
		{tinyEmbedder, "hidden_size", "8", ErrCorrupt, ""},
		{tinyEmbedder, "hidden_size", -8, ErrCorrupt, ""},
		{tinyEmbedder, "hidden_size", 8192, ErrCorrupt, "word_embeddings"},
		{tinyEmbedder, "intermediate_size", 32768, ErrCorrupt, "intermediate.dense"},
		{tinyEmbedder, "num_attention_heads", 0, ErrCorrupt, ""},
		{tinyEmbedder, "num_attention_heads", 3, ErrCorrupt, ""},
		{tinyEmbedder, "num_hidden_layers", 0, ErrCorrupt, ""},
		{tinyEmbedder, "num_hidden_layers", 1, ErrCorrupt, "more layers"},
		{tinyEmbedder, "num_hidden_layers", 3, ErrCorrupt, "encoder.layer.2"},
		{tinyEmbedder, "layer_norm_eps", -1, ErrCorrupt, ""},
		{tinyEmbedder, "type_vocab_size", 0, ErrCorrupt, ""},
		{tinyEmbedder, "vocab_size", 30522, ErrCorrupt, "word_embeddings"},
	} {
		f := readFiles(t, c.model)
		f.config[c.field] = c.value
		_, err := Load(f.write(t))
		require.ErrorIs(t, err, c.want, "%s = %v", c.field, c.value)
		if c.cause == "" {
			c.cause = c.field
		}
		require.ErrorContains(t, err, c.cause)
	}
}

func TestBadTensors(t *testing.T) {
	const name = "encoder.layer.1.output.dense.weight"
	for _, c := range []struct {
		alter func(modelFiles)
		want  error
	}{
		{func(f modelFiles) { f.edit(name, func(s *storedTensor) { s.Type = "I8" }) }, ErrUnsupported},
		{func(f modelFiles) { f.edit(name, func(s *storedTensor) { s.Type = "F16" }) }, ErrCorrupt},
		{func(f modelFiles) { f.edit(name, func(s *storedTensor) { s.Shape = []int{40, 8} }) }, ErrCorrupt},
		{func(f modelFiles) { f.edit(name, func(s *storedTensor) { s.Shape = nil }) }, ErrCorrupt},
		{func(f modelFiles) { f.edit(name, func(s *storedTensor) { s.data = s.data[4:] }) }, ErrCorrupt},
		{func(f modelFiles) { delete(f.tensors, name) }, ErrCorrupt},
		{func(f modelFiles) { f.tensors["bert."+name] = f.tensors[name] }, ErrCorrupt},
	} {
		f := readFiles(t, tinyEmbedder)
		c.alter(f)
		_, err := Load(f.write(t))
		require.ErrorIs(t, err, c.want)
		require.ErrorContains(t, err, name)
	}
}

func TestBadFiles(t *testing.T) {
	whole, err := os.ReadFile(filepath.Join(tinyFolder(tinyNLI), weightsFile))
	require.NoError(t, err)
	entry := func(offsets string) string { return `{"dtype":"F32","shape":[1],"data_offsets":` + offsets + `}` }
	for name, c := range map[string]struct {
		file string
		data []byte
	}{
		"empty":              {weightsFile, nil},
		"cut in the header":  {weightsFile, whole[:100]},
		"short of one byte":  {weightsFile, whole[:len(whole)-1]},
		"a Git LFS pointer":  {weightsFile, []byte("version 1\noid sha256:0\nsize 90868376\n")},
		"not JSON":           {weightsFile, safetensors("{", nil)},
		"no tensors":         {weightsFile, safetensors("null", nil)},
		"offsets in reverse": {weightsFile, safetensors(`{"a":`+entry("[4,0]")+`}`, whole[:4])},
		"a huge tensor":      {weightsFile, safetensors(`{"a":`+entry("[0,9223372036854775807]")+`}`, nil)},
		"an empty config":    {configFile, nil},
	} {
		dir := readFiles(t, tinyNLI).write(t)
		require.NoError(t, os.WriteFile(filepath.Join(dir, c.file), c.data, 0o600))
		_, err := Load(dir)
		require.ErrorIs(t, err, ErrCorrupt, name)
		require.ErrorContains(t, err, c.file, name)

		require.NoError(t, os.Remove(filepath.Join(dir, c.file)))
		_, err = Load(dir)
		require.ErrorIs(t, err, fs.ErrNotExist)
	}
}

func TestAnyDigitMayBeWrong(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for _, model := range []string{tinyReranker, tinyNLI} {
		dir := readFiles(t, model).write(t)
		for _, file := range []string{configFile, weightsFile} {
			path := filepath.Join(dir, file)
			whole, err := os.ReadFile(path)
			require.NoError(t, err)
			for tries := 0; tries < 25; {
				i := random.IntN(min(len(whole), 4000))
				if digit := whole[i]; '0' <= digit && digit <= '9' {
					tries++
					whole[i] = "0123456789-"[random.IntN(11)]
					require.NoError(t, os.WriteFile(path, whole, 0o600))
					require.NotPanics(t, func() {
						m, err := Load(dir)
						if err == nil {
							_, err = m.Classify(t.Context(), randomInputs(5))
						}
						if err != nil {
							refused++
						}
					})
					whole[i] = digit
				}
			}
			require.NoError(t, os.WriteFile(path, whole, 0o600))
		}
	}
	require.Greater(t, refused, 30)
}

func TestFileCutShortAfterLoading(t *testing.T) {
	dir := readFiles(t, tinyReranker).write(t)
	m := mustLoad(t, dir)
	require.NoError(t, os.Truncate(filepath.Join(dir, weightsFile), 100))
	_, err := m.Classify(t.Context(), randomInputs(3))
	require.ErrorIs(t, err, ErrCorrupt)
}

func TestNaNInAnyWeightIsAnError(t *testing.T) {
	useWorkers(t, 1)
	inputs := randomInputs(5)
	for model, nan := range map[string][]byte{tinyReranker: {0xc0, 0x7f}, tinyNLI: {0, 0x7e}} {
		sound := mustLoad(t, tinyFolder(model))
		want := mustOutput(t, sound, inputs)
		for name := range readFiles(t, model).tensors {
			f := readFiles(t, model)
			data := f.tensors[name].data
			for i := 0; i < len(data); i += 24 { // once in each row of a table
				copy(data[i:], nan)
			}
			_, err := mustLoad(t, f.write(t)).Classify(t.Context(), inputs)
			require.ErrorIs(t, err, ErrCorrupt, name)
			require.Equal(t, want, mustOutput(t, sound, inputs), "the worker's memory must not pass it on")
		}
	}
}

func TestWeightsOutsideTheHeapSurviveCollection(t *testing.T) {
	dir, inputs := readFiles(t, tinyReranker).widened().write(t), randomInputs(4)
	kept := mustLoad(t, dir)
	want := mustOutput(t, mustLoad(t, dir), inputs)
	runtime.GC()
	runtime.GC()
	require.Equal(t, want, mustOutput(t, kept, inputs))
}
