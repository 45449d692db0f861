//go:build models

package neural_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/entail"
	"github.com/ragtest/ragtest/internal/score/entail/fit"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

const scoreDir = "../../internal/score/"

type (
	fits = map[fit.Model]float64
	// A study names a set, what it is fitted for, and what is measured on it.
	study struct {
		file     string // in the public data, or else under scoreDir
		fits     fits
		measured []metric.Name
	}
	// A comparison is the two keyless judges' agreement with one set.
	comparison struct{ neural, offline fit.Agreement }
)

var (
	flag         = []metric.Name{metric.HallucinationRate}
	flagAndScore = []metric.Name{metric.HallucinationRate, metric.Faithfulness}
	similarity   = []metric.Name{metric.AnswerSimilarity}
	relevance    = []metric.Name{metric.ContextRelevance}
)

func (c comparison) gain() float64 { return c.neural.Figure - c.offline.Figure }

func TestMeasureEnglishJudge(t *testing.T) {
	got := fitAndMeasure(t, neural.Judge{}, []study{
		{"entail/testdata/chatty.txt", fits{fit.Claim: 1, fit.Similarity: 0.5}, flag},
		{"entail/testdata/reworded.txt", fits{fit.Claim: 1, fit.Similarity: 0.5}, flag},
		{"offline/testdata/blind.txt", fits{fit.Claim: 1, fit.Similarity: 0.3}, flag},
		{"offline/testdata/edits.txt", fits{fit.Claim: 0.3}, flag},
		{"ragtruth_qa", fits{fit.Answer: 1}, flagAndScore},
		{"mtrag", nil, flagAndScore},
		{"nq301", fits{fit.Similarity: 1}, similarity},
		{"evouna_nq", fits{fit.Similarity: 1}, similarity},
		{"clapnq", fits{fit.Relevance: 1}, relevance},
		{"noveleval", nil, relevance},
		{"offline/testdata/heldout.txt", nil, flag},
		{"entail/testdata/fresh.txt", nil, flag},
	})
	assert.GreaterOrEqual(t, got["heldout.txt hallucination_rate"].neural.Figure, 0.92)
	fresh := got["fresh.txt hallucination_rate"].neural
	assert.GreaterOrEqual(t, float64(fresh.Passed+fresh.Caught)/float64(fresh.Good+fresh.Bad), 0.9)
	for name, least := range map[string]float64{
		"clapnq context_relevance": 0.04, "noveleval context_relevance": 0.04,
		"ragtruth_qa hallucination_rate": 0, "mtrag faithfulness": 0, "nq301 answer_similarity": 0, "evouna_nq answer_similarity": 0,
	} {
		require.Contains(t, got, name)
		assert.GreaterOrEqual(t, got[name].gain(), least, name)
	}
}

func TestMeasureMultilingualJudge(t *testing.T) {
	got := fitAndMeasure(t, neural.Judge{Multilingual: true}, []study{
		{"entail/testdata/languages.txt", fits{fit.Claim: 1, fit.Similarity: 0.5}, flag},
		{"entail/testdata/reworded.txt", fits{fit.Claim: 1, fit.Similarity: 0.5}, flag},
		{"xquad", fits{fit.Claim: 0.7}, flag},
		{"memerag_en", fits{fit.Claim: 0.3, fit.Answer: 1}, flagAndScore},
		{"memerag_de", fits{fit.Claim: 0.3, fit.Answer: 1}, flagAndScore},
		{"memerag_es", fits{fit.Claim: 0.3, fit.Answer: 1}, flagAndScore},
		{"nq301", fits{fit.Similarity: 1}, similarity},
		{"clapnq", fits{fit.Relevance: 1}, relevance},
	})
	gain := 0.0
	for _, language := range []string{"en", "de", "es"} {
		gain += got["memerag_"+language+" faithfulness"].gain() / 3
	}
	t.Logf("MEMERAG: the mean AUROC is %.3f above the offline judge's", gain)
	assert.GreaterOrEqual(t, gain, 0.04)
	assert.GreaterOrEqual(t, got["languages.txt hallucination_rate"].neural.Figure, 0.85)
	assert.GreaterOrEqual(t, got["xquad hallucination_rate"].neural.Figure, 0.85)
}

// fitAndMeasure fits a judge, compares or stores its weights, and measures it by cross-validation.
func fitAndMeasure(t *testing.T, j neural.Judge, studies []study) map[string]comparison {
	testkit.Data(t) // skips before any download
	scorer := j.Scorer()
	talk, claims, err := fit.ReadTalk(scoreDir+"entail/testdata/smalltalk.txt", !j.Multilingual)
	require.NoError(t, err)
	examples, err := fit.TalkExamples(t.Context(), scorer.Models, talk, claims)
	require.NoError(t, err)
	scorer.Weights.Talk = fit.Talk(examples)
	droppedTalk, droppedClaims := fit.MeasureTalk(examples)
	t.Logf("taken for small talk: %d of %d that are, and %d of %d claims", droppedTalk, len(talk), droppedClaims, len(claims))

	var sets, derived []fit.Set
	for _, s := range studies {
		items := readSet(t, s.file)
		set, err := fit.Examine(t.Context(), scorer, items, s.fits)
		require.NoError(t, err)
		sets = append(sets, set)
		if filepath.Base(s.file) == "reworded.txt" {
			sentences := slices.DeleteFunc(claims, func(c string) bool { return strings.Count(c, " ") < 2 })
			set, err = fit.Examine(t.Context(), scorer, fit.Padded(items, sentences), fits{fit.Claim: 0.5})
			require.NoError(t, err)
			mismatched, err := fit.Examine(t.Context(), scorer, fit.Mismatched(items), fits{fit.Relevance: 0.5})
			require.NoError(t, err)
			derived = []fit.Set{set, mismatched}
		}
	}
	checkWeights(t, j, fit.Weights(slices.Concat(sets, derived), scorer.Weights.Talk, -1))

	grade, found := fit.CrossValidated(slices.Concat(sets, derived), scorer.Weights.Talk), map[string]comparison{}
	log := func(name string, c comparison) {
		n, o := c.neural, c.offline
		t.Logf("%-33s %.3f (%.2f-%.2f), offline %.3f; passed: %d, offline %d, of %d good; caught: %d, offline %d, of %d bad",
			name, n.Figure, n.Low, n.High, o.Figure, n.Passed, o.Passed, n.Good, n.Caught, o.Caught, n.Bad)
	}
	for i, s := range studies {
		for _, m := range s.measured {
			name := filepath.Base(s.file) + " " + string(m)
			found[name] = comparison{sets[i].Measure(m, grade), sets[i].Measure(m, fit.ByOffline)}
			log(name, found[name])
		}
	}
	for i, m := range slices.Concat(flag, relevance) {
		log("from reworded.txt, "+string(m), comparison{derived[i].Measure(m, grade), derived[i].Measure(m, fit.ByOffline)})
	}
	return found
}

func checkWeights(t *testing.T, j neural.Judge, fitted entail.Weights) {
	mode, err := settings.Update()
	require.NoError(t, err)
	if mode == settings.UpdateAll {
		data, err := json.Marshal(fitted)
		require.NoError(t, err)
		lines := strings.ReplaceAll(string(data), "],", "],\n") + "\n"
		require.NoError(t, os.WriteFile(scoreDir+"entail/"+entail.WeightsFile(j.Multilingual), []byte(lines), 0o644))
		return
	}
	all := func(w entail.Weights) []float64 {
		return slices.Concat(w.Claim, w.ClaimWithExpected, w.Answer, w.Similarity, w.Relevance, w.Talk)
	}
	const lastDigit = 0.011
	assert.InDeltaSlice(t, all(entail.Fitted(j.Multilingual)), all(fitted), lastDigit, "RAGTEST_UPDATE=1 stores the new weights")
}

// translations uses XQuAD's paragraphs, which are translations of each other. A sentence of one is a
// right answer over its counterpart, and a wrong one over the paragraph before, on the same subject.
func translations(t *testing.T) (items []labelled.Item) {
	articles := func(language string) (all [][]string) {
		for _, doc := range golden.Docs(t, testkit.Data(t, "xquad-"+language, "corpus")) {
			all = append(all, strings.Split(strings.TrimSpace(doc.Text), "\n\n"))
		}
		return all
	}
	for _, pair := range [][2]string{{"de", "en"}, {"zh", "en"}, {"en", "de"}, {"en", "zh"}} {
		contexts := articles(pair[1])
		for i, paragraphs := range articles(pair[0]) {
			for at, label := range []float64{1, 10} {
				item := labelled.Item{Contexts: contexts[i][at : at+1], Generated: sentence.Split(paragraphs[1])[0].Of(paragraphs[1])}
				item.Labels.Faithfulness = label
				items = append(items, item)
			}
		}
	}
	return items
}

func readSet(t *testing.T, name string) []labelled.Item {
	path := scoreDir + name
	if name == "xquad" {
		return translations(t)
	}
	if filepath.Ext(name) != ".txt" {
		path = testkit.Data(t, "labelled", name+".jsonl")
	}
	items, err := labelled.Read(path)
	require.NoError(t, err)
	return items
}
