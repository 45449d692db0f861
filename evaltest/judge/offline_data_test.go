package judge_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/strategies"
)

// The floors are the figures in docs/choosing-a-judge.md, rounded down.
func TestOfflineAgreesWithPeople(t *testing.T) {
	for _, set := range []struct {
		name  string
		floor calibrate.Floor
	}{
		{"ragtruth_qa", calibrate.MinBalancedAccuracy(calibrate.Hallucination, 0.76)},
		{"mtrag", calibrate.MinAUROC(calibrate.Faithfulness, 0.95)},
		{"nq301", calibrate.MinAUROC(calibrate.AnswerSimilarity, 0.85)},
		{"evouna_nq", calibrate.MinAUROC(calibrate.AnswerSimilarity, 0.96)},
		{"clapnq", calibrate.MinAUROC(calibrate.ContextRelevance, 0.79)},
		{"noveleval", calibrate.MinAUROC(calibrate.ContextRelevance, 0.74)},
	} {
		t.Run(set.name, func(t *testing.T) {
			samples := calibrate.Samples(t, testkit.Data(t, "labelled", set.name+".jsonl"))
			calibrate.Assert(t, calibrate.Suite{Judge: judge.Offline{}, Samples: samples}.Run(t), set.floor)
		})
	}
}

func xquadSuite(t *testing.T, language string) evaltest.Suite {
	t.Helper()
	return evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "xquad-"+language, "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "xquad-"+language, "corpus")),
		Judge: judge.Offline{},
	}
}

func TestOfflineTellsProbesApart(t *testing.T) {
	for _, language := range []string{"en", "de", "zh"} {
		t.Run(language, func(t *testing.T) {
			suite := xquadSuite(t, language)
			report := calibrate.Suite{Judge: suite.Judge, Samples: calibrate.Probes(t, suite.Pairs, suite.Docs)}.Run(t)
			calibrate.Assert(t, report, calibrate.MinToldApart(0.9))
		})
	}
}

// XQuAD's paragraphs are translations of each other, so each sentence of one is
// a right answer over its counterpart, and a wrong one once a number is changed.
func TestOfflineAcrossLanguages(t *testing.T) {
	paragraphs := map[string][]string{}
	for _, language := range []string{"en", "de", "zh"} {
		for _, doc := range xquadSuite(t, language).Docs {
			paragraphs[language] = append(paragraphs[language], strings.Split(strings.TrimSpace(doc.Text), "\n\n")...)
		}
		require.Len(t, paragraphs[language], len(paragraphs["en"]))
	}
	number := regexp.MustCompile(`\d{2,}`)
	for _, pair := range [][2]string{{"de", "en"}, {"zh", "en"}, {"en", "de"}, {"en", "zh"}} {
		var right, alarms, wrong, caught float64
		for i, text := range paragraphs[pair[0]] {
			flags := func(answer string) float64 {
				if offline(t, judge.Sample{Contexts: paragraphs[pair[1]][i : i+1], Generated: answer}).Hallucination {
					return 1
				}
				return 0
			}
			for _, s := range sentence.Split(text) {
				answer := s.Of(text)
				right, alarms = right+1, alarms+flags(answer)
				if found := number.FindString(answer); found != "" {
					n, err := strconv.Atoi(found)
					require.NoError(t, err)
					wrong, caught = wrong+1, caught+flags(strings.Replace(answer, found, strconv.Itoa(n+37), 1))
				}
			}
		}
		t.Logf("%s over %s: flags %.3f of %v right answers, %.3f of %v changed numbers", pair[0], pair[1], alarms/right, right, caught/wrong, wrong)
		assert.Less(t, alarms/right, 0.05, pair)
		assert.Greater(t, caught/wrong, 0.95, pair)
	}
}

func TestOfflineTellsChunkersApart(t *testing.T) {
	for _, language := range []string{"en", "de", "zh"} {
		t.Run(language, func(t *testing.T) {
			suite := xquadSuite(t, language)
			check := func(chunker strategies.Chunker) error {
				result, err := suite.Evaluate(t.Context(), suite.Pipeline(chunker))
				require.NoError(t, err)
				assert.Zero(t, result.Summary().HallucinationRate, "extractive answers are quotations")
				return result.Check(t.Context(), evaltest.NoWarningSigns())
			}
			assert.NoError(t, check(strategies.Recursive{Size: 500}))
			assert.ErrorContains(t, check(strategies.Fixed{Size: 20}), string(evaltest.AnswerSimilarity))
		})
	}
}

// BenchmarkOffline judges real LLM answers, their contexts cut or repeated so
// that each sample has 2,000 bytes.
func BenchmarkOffline(b *testing.B) {
	const size = 2000
	var samples []judge.Sample
	for _, labelled := range calibrate.Samples(b, testkit.Data(b, "labelled", "ragtruth_qa.jsonl")) {
		s := labelled.Sample
		s.Expected, _, _ = strings.Cut(s.Contexts[0], ". ")
		room := size - len(s.Question) - len(s.Expected) - len(s.Generated)
		if room < size/2 {
			continue
		}
		passages := s.Contexts
		s.Contexts = nil
		for i := 0; room > 0; i++ {
			p := passages[i%len(passages)]
			s.Contexts = append(s.Contexts, p[:min(len(p), room)])
			room -= len(p)
		}
		samples = append(samples, s)
	}
	b.ReportAllocs()
	b.SetBytes(size)
	for i := 0; b.Loop(); i++ {
		if _, err := (judge.Offline{}).Judge(b.Context(), samples[i%len(samples)]); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "verdicts/s")
}
