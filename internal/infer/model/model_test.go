package model

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
	"github.com/ragtest/ragtest/internal/infer/encoder"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

const (
	tinyEmbedder = "../testdata/tiny-bert-embedder"
	tinyReranker = "../testdata/tiny-bert-reranker"
	tinyNLI      = "../testdata/tiny-deberta-nli"
)

var (
	texts = []string{"Refunds take five days.", "The office is closed on Sunday.", "Où est la gare ?", strings.Repeat("a long text and ", 300)}
	pairs = []Pair{{texts[0], texts[1]}, {texts[1], texts[0]}, {texts[2], ""}, {texts[3], texts[0]}}
)

// rig is a hub and caches of the test's own.
type rig struct {
	*fakehub.Hub
	results string
	notes   func() string
}

func newRig(t *testing.T) *rig {
	r := &rig{fakehub.Start(t), t.TempDir(), progress.Capture(t)}
	t.Setenv("RAGTEST_CACHE", r.results)
	t.Cleanup(restart)
	return r
}

// restart forgets all that a new process would not know.
func restart() {
	for _, m := range models.Range {
		if in := m.(*Model).current; in != nil {
			if last := in.described.peek(); last != nil && last.err == nil {
				last.value.results.Close()
				if usedInner[m.(*Model)] {
					last.value.inner().results.Close()
				}
			}
		}
	}
	models.Clear()
	clear(networks)
	clear(usedInner)
	work = new(activity)
}

// usedInner has the models with a second file of results to close.
var usedInner = map[*Model]bool{}

func features(t *testing.T, name string, texts ...string) [][]float32 {
	t.Helper()
	usedInner[Open(name)] = true
	vectors, err := Open(name).Features(t.Context(), texts)
	require.NoError(t, err)
	return vectors
}

// filesOf returns a tiny model's files, with more given as name and content.
func filesOf(t *testing.T, dir string, more ...string) fakehub.Files {
	files := fakehub.Files{}
	for _, name := range []string{hub.Config, hub.Tokenizer, hub.Weights} {
		var err error
		files[name], err = os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
	}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = []byte(more[i+1])
	}
	return files
}

func writeFolder(t *testing.T, dir string, files fakehub.Files) string {
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}

func embed(t *testing.T, name string, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := Open(name).Embed(t.Context(), texts)
	require.NoError(t, err)
	return vectors
}

func classify(t *testing.T, name string, pairs ...Pair) [][]float32 {
	t.Helper()
	logits, err := Open(name).Classify(t.Context(), pairs)
	require.NoError(t, err)
	return logits
}

// computed is how many inputs have gone through a network since the restart.
func computed() int {
	work.mu.Lock()
	defer work.mu.Unlock()
	return work.total
}

func direct(t *testing.T, dir string) (*tokenizer.Tokenizer, *encoder.Model) {
	tok, err := tokenizer.Load(filepath.Join(dir, hub.Tokenizer))
	require.NoError(t, err)
	enc, err := encoder.Load(dir)
	require.NoError(t, err)
	return tok, enc
}

func TestClassifyGivesTheEncodersLogits(t *testing.T) {
	r := newRig(t)
	for _, dir := range []string{tinyNLI, tinyReranker} {
		tok, enc := direct(t, dir)
		var encodings []tokenizer.Encoding
		for _, p := range pairs {
			encodings = append(encodings, tok.EncodePair(p.First, p.Second, enc.MaxTokens()))
		}
		want, err := enc.Classify(t.Context(), encodings)
		require.NoError(t, err)

		name := "acme/" + filepath.Base(dir)
		r.Push(name, "main", filesOf(t, dir))
		labels, err := Open(name).Labels(t.Context())
		require.NoError(t, err)
		assert.Equal(t, enc.Labels(), labels)
		assert.Empty(t, r.Downloads(), "labels need no weights")
		assert.Equal(t, want, classify(t, name, pairs...))
		assert.Len(t, r.Downloads(), 1)
		assert.Empty(t, classify(t, name))
	}
}

const (
	transformerModule = `{"path": "", "type": "sentence_transformers.models.Transformer"}`
	poolingModule     = `{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}`
	poolingFile       = "1_Pooling/config.json"
)

func TestEmbedFollowsSentenceTransformers(t *testing.T) {
	newRig(t)
	tok, enc := direct(t, tinyEmbedder)
	all := enc.MaxTokens()
	for name, c := range map[string]struct {
		files   []string
		pooling encoder.Pooling
		tokens  int
	}{
		"a bare encoder": {nil, encoder.MeanPooling, all},
		"first token":    {[]string{poolingFile, `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`}, encoder.FirstTokenPooling, all},
		"named pooling, elsewhere": {[]string{
			"modules.json", `[` + transformerModule + `, {"path": "p", "type": "sentence_transformers.modules.pooling.Pooling"}]`,
			"p/config.json", `{"pooling_mode": "cls"}`,
		}, encoder.FirstTokenPooling, all},
		"a list of one":          {[]string{poolingFile, `{"pooling_mode": ["mean"]}`}, encoder.MeanPooling, all},
		"a length":               {[]string{"sentence_bert_config.json", `{"max_seq_length": 9}`, "tokenizer_config.json", `{"model_max_length": 5}`}, encoder.MeanPooling, 9},
		"the tokenizer's length": {[]string{"sentence_bert_config.json", `{"max_seq_length": null}`, "tokenizer_config.json", `{"model_max_length": 5}`}, encoder.MeanPooling, 5},
		"no length":              {[]string{"tokenizer_config.json", `{"model_max_length": 1000000000000000019884624838656}`}, encoder.MeanPooling, all},
	} {
		t.Run(name, func(t *testing.T) {
			got := embed(t, writeFolder(t, t.TempDir(), filesOf(t, tinyEmbedder, c.files...)), texts...)
			for i, text := range texts {
				want, err := enc.Embed(t.Context(), []tokenizer.Encoding{tok.Encode(text, c.tokens)}, c.pooling)
				require.NoError(t, err)
				requireUnitOf(t, want[0], got[i])
			}
		})
	}
}

func requireUnitOf(t *testing.T, vector, got []float32) {
	t.Helper()
	require.Len(t, got, len(vector))
	var length float64
	for _, v := range vector {
		length = math.Hypot(length, float64(v))
	}
	for i, v := range vector {
		require.InDelta(t, float64(v)/length, got[i], 1e-7)
	}
}

func TestAnyModelHasFeatures(t *testing.T) {
	newRig(t)
	for _, dir := range []string{tinyEmbedder, tinyReranker, tinyNLI} {
		tok, enc := direct(t, dir)
		for i, got := range features(t, dir, texts...) {
			want, err := enc.Embed(t.Context(), []tokenizer.Encoding{tok.Encode(texts[i], enc.MaxTokens())}, encoder.InnerMeanPooling)
			require.NoError(t, err)
			requireUnitOf(t, want[0], got)
		}
	}
	assert.Len(t, networks, 3)
}

// An embedder's two kinds of vector have the same inputs and the same width.
func TestFeaturesAreKeptApartFromOtherResults(t *testing.T) {
	r := newRig(t)
	all := func() [][][]float32 {
		return [][][]float32{
			embed(t, tinyEmbedder, texts[0]), features(t, tinyEmbedder, texts[0]),
			features(t, tinyNLI, texts[0]), classify(t, tinyNLI, Pair{First: texts[0]}),
		}
	}
	want := all()
	assert.NotEqual(t, want[0], want[1])
	assert.Len(t, want[3][0], 3)
	assert.Equal(t, 4, computed())
	files, _ := os.ReadDir(r.results)
	assert.Len(t, files, 4)

	restart()
	assert.Equal(t, want, all())
	assert.Empty(t, networks)
}

func TestEmbedLowersTheCaseIfAsked(t *testing.T) {
	newRig(t)
	files := filesOf(t, tinyEmbedder)
	files[hub.Tokenizer] = []byte(strings.NewReplacer(`"lowercase":true`, `"lowercase":false`, `"lowercase": true`, `"lowercase":false`).Replace(string(files[hub.Tokenizer])))
	cased := embed(t, writeFolder(t, t.TempDir(), files), "THE", "the")
	assert.NotEqual(t, cased[0], cased[1])
	files["sentence_bert_config.json"] = []byte(`{"do_lower_case": true}`)
	assert.Equal(t, cased[1], embed(t, writeFolder(t, t.TempDir(), files), "THE")[0])
}

func TestWhatCannotBeRunIsRefusedBeforeItsWeightsAreFetched(t *testing.T) {
	for name, c := range map[string]struct {
		files []string
		want  error
	}{
		"another architecture": {[]string{hub.Config, `{"model_type": "mpnet"}`}, encoder.ErrUnsupported},
		"a broken config":      {[]string{hub.Config, `<html>`}, encoder.ErrCorrupt},
		"max pooling":          {[]string{poolingFile, `{"pooling_mode_max_tokens": true, "pooling_mode_mean_tokens": false}`}, encoder.ErrUnsupported},
		"two poolings":         {[]string{poolingFile, `{"pooling_mode_cls_token": true}`}, encoder.ErrUnsupported},
		"the last token":       {[]string{poolingFile, `{"pooling_mode": "lasttoken"}`}, encoder.ErrUnsupported},
		"a broken pooling":     {[]string{poolingFile, `[`}, encoder.ErrCorrupt},
		"a lost pooling":       {[]string{"modules.json", `[` + transformerModule + `,` + poolingModule + `]`}, hub.ErrMissingFile},
		"no modules":           {[]string{"modules.json", `[]`}, encoder.ErrUnsupported},
		"a Dense module": {[]string{
			"modules.json", `[` + transformerModule + `,` + poolingModule + `, {"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]`, poolingFile, `{}`,
		}, encoder.ErrUnsupported},
		"no room for text": {[]string{"sentence_bert_config.json", `{"max_seq_length": 0}`}, encoder.ErrCorrupt},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Push("acme/m", "main", filesOf(t, tinyEmbedder, c.files...))
			_, err := Open("acme/m").Embed(t.Context(), texts)
			assert.ErrorIs(t, err, c.want)
			assert.ErrorIs(t, err, modelcall.ErrFatal)
			assert.ErrorContains(t, err, "acme/m")
			assert.Empty(t, r.Downloads())
		})
	}
}

func TestAModelForAnotherJob(t *testing.T) {
	newRig(t)
	ctx := t.Context()
	_, embedWithHead := Open(tinyReranker).Embed(ctx, texts)
	_, classifyWithout := Open(tinyEmbedder).Classify(ctx, pairs)
	_, labelsWithout := Open(tinyEmbedder).Labels(ctx)
	_, scoreWithout := Open(tinyEmbedder).Score(ctx, pairs)
	_, scoreWithLabels := Open(tinyNLI).Score(ctx, pairs)
	for _, err := range []error{embedWithHead, classifyWithout, labelsWithout, scoreWithout, scoreWithLabels} {
		assert.ErrorIs(t, err, ErrWrongKind)
	}
	assert.Empty(t, networks)
	embed(t, tinyEmbedder, "its own job is not spoilt")
}

func TestAFolderWithDamagedWeights(t *testing.T) {
	newRig(t)
	files := filesOf(t, tinyEmbedder)
	files[hub.Weights] = files[hub.Weights][:5000]
	_, err := Open(writeFolder(t, t.TempDir(), files)).Embed(t.Context(), texts)
	assert.ErrorIs(t, err, encoder.ErrCorrupt)
}

func TestAFolderClonedWithoutGitLFS(t *testing.T) {
	newRig(t)
	for _, name := range []string{hub.Weights, hub.Tokenizer, poolingFile} {
		files := filesOf(t, tinyEmbedder, name, "version https://git-lfs.github.com/spec/v1\noid sha256:53aa\nsize 90868376\n")
		_, err := Open(writeFolder(t, t.TempDir(), files)).Embed(t.Context(), texts)
		assert.ErrorIs(t, err, hub.ErrCorrupt)
		assert.ErrorContains(t, err, "git lfs pull")
	}
}

func TestAFolderWhoseFilesHaveByteOrderMarks(t *testing.T) {
	newRig(t)
	files := filesOf(t, tinyEmbedder, poolingFile, `{"pooling_mode": "cls"}`)
	want := embed(t, writeFolder(t, t.TempDir(), files), texts...)
	for _, name := range []string{hub.Config, hub.Tokenizer, poolingFile} {
		files[name] = append([]byte("\ufeff"), files[name]...)
	}
	assert.Equal(t, want, embed(t, writeFolder(t, t.TempDir(), files), texts...))
}

func TestAFirstDownloadIsNotCalledTheRestOfOne(t *testing.T) {
	r := newRig(t)
	r.Push("acme/m", "main", filesOf(t, tinyEmbedder, "tokenizer_config.json", "{}"+strings.Repeat(" ", 5000)))
	embed(t, "acme/m", texts[0])
	assert.Regexp(t, `downloading acme/m \(\d+ kB\)`, r.notes())
}

// If this fails, users' cached results no longer equal fresh ones. Raise
// numericsVersion and add its line, unless only the tiny models have changed.
func TestNumericsVersion(t *testing.T) {
	newRig(t)
	h := sha256.New()
	for _, outputs := range [][][]float32{
		embed(t, tinyEmbedder, texts...), classify(t, tinyReranker, pairs...), classify(t, tinyNLI, pairs...),
		features(t, tinyEmbedder, texts...), features(t, tinyNLI, texts...),
	} {
		for _, output := range outputs {
			require.NoError(t, binary.Write(h, binary.LittleEndian, output))
		}
	}
	want := map[int]string{
		1: "0720fcaf5955102e",
	}
	assert.Equal(t, want[numericsVersion], fmt.Sprintf("%.8x", h.Sum(nil)), "an output has changed: raise numericsVersion")
}
