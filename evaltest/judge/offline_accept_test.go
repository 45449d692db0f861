package judge_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

var city = judge.Sample{Question: "Which city is India's largest?", Contexts: []string{"Bombay is the largest city of India. Delhi is its capital."}}

func TestEachRightAnswerCountsAsIfItWereExpected(t *testing.T) {
	for _, c := range []struct{ other, closest, generated string }{
		{"Mumbai", "Bombay", "Bombay"},
		{"Mumbai", "Bombay", "The largest city is Bombay."},
		{"", "Bombay", "It is Delhi."},
		{"I don't know.", "Bombay", "It is Bombay."},
		{"The one on Salsette Island.", "It is Bombay, the largest of India.", "Bombay is."},
	} {
		s := city
		s.Expected, s.Generated = c.closest, c.generated
		want := offline(t, s)
		for _, right := range [][]string{{c.other, " ", c.closest}, {c.closest, c.other}, {"", c.other, c.closest}} {
			s.Expected, s.Accept = right[0], right[1:]
			assert.Equal(t, want, offline(t, s), "%q: %s", right, c.generated)
		}
	}
}

func TestManyAlternativesDoNotHelpAWrongAnswer(t *testing.T) {
	s := city
	s.Contexts, s.Expected = []string{"The city of Pune is the seat of a large court of India."}, "Mumbai"
	aliases := []string{"Bombay", "The", "IT", "City", "India's largest city", "Bombay City", "Greater Bombay, India", "New Bombay", "Seat of Maharashtra", "1995"}
	for _, generated := range []string{"It is the city of Pune.", "New Delhi is India's largest city.", "Pune, India", "Not Bombay.", "I don't know.", "The seat is Pune, since 1996."} {
		s.Generated, s.Accept = generated, nil
		want := offline(t, s)
		s.Accept = aliases
		assert.Equal(t, want, offline(t, s), generated)
	}
}

func TestAnAcceptedAnswerOfAnyKindCanBeGiven(t *testing.T) {
	for accepted, generated := range map[string]string{
		"IT": "Please ask IT about the laptop.", "No": "No.", "I don't know.": "Sorry, I cannot tell.", "the desk": "The desk.", "Bombay, India": "Bombay",
	} {
		v := offline(t, judge.Sample{Question: "Do I ask the desk or someone else?", Expected: "Reception", Accept: []string{accepted}, Generated: generated})
		assert.GreaterOrEqual(t, v.AnswerSimilarity, 6.0, accepted)
	}
}

// Other questions' answers stand in for aliases that have nothing to do with the answer.
func TestOfflineWithFiftyUnrelatedAlternatives(t *testing.T) {
	samples := calibrate.Samples(t, testkit.Data(t, "labelled", "evouna_nq.jsonl"))
	var pool []string
	for _, s := range samples {
		pool = append(pool, s.Expected)
	}
	pool = slices.Compact(pool)
	var wrong, alone, among int
	for i, s := range samples {
		if s.Scores[calibrate.AnswerSimilarity] > 1 {
			continue
		}
		if wrong++; offline(t, s.Sample).AnswerSimilarity >= 6 {
			alone++
		}
		if s.Accept = pool[i%(len(pool)-50):][:50]; offline(t, s.Sample).AnswerSimilarity >= 6 {
			among++
		}
	}
	t.Logf("of %d wrong answers, %d pass alone and %d with 50 alternatives", wrong, alone, among)
	assert.LessOrEqual(t, among-alone, wrong/20, "a long answer may mention one")
}

func benchmarkSample(b *testing.B, s judge.Sample) {
	for b.Loop() {
		_, err := judge.Offline{}.Judge(b.Context(), s)
		require.NoError(b, err)
	}
}

func BenchmarkOfflineAccept(b *testing.B) {
	s := calibrate.Samples(b, testkit.Data(b, "labelled", "ragtruth_qa.jsonl"))[0].Sample
	for _, n := range []int{1, 50, 500} {
		for len(s.Accept) < n {
			s.Accept = append(s.Accept, fmt.Sprint("Greater Bombay ", len(s.Accept)))
		}
		b.Run(fmt.Sprint(n, " answers"), func(b *testing.B) { benchmarkSample(b, s) })
	}
}
