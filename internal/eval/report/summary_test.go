package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVerdictSaysPassedOnlyWhenAGateDid(t *testing.T) {
	for _, c := range []struct {
		report Report
		gates  []Status
		status Status
		words  string
	}{
		{Report{}, []Status{Passed, Passed}, Passed, "2 gates passed"},
		{Report{}, nil, undecided, "Nothing was checked"},
		{Report{Unchecked: []string{"Something."}}, []Status{Passed}, undecided, "1 gate passed, but not everything was checked"},
		{Report{Shard: "1/3"}, nil, undecided, "Nothing was checked: gates wait for the merged run"},
		{Report{Shard: "1/3", TestFailed: true}, nil, Failed, "The test failed, though no gate did"},
		{Report{TestFailed: true}, []Status{Passed}, Failed, "The test failed, though no gate did"},
		{Report{TestFailed: true}, []Status{Passed, Failed}, Failed, "1 of 2 gates failed"},
		{Report{}, []Status{Failed}, Failed, "1 gate failed"},
	} {
		c.report.Systems = []System{{}}
		for _, status := range c.gates {
			c.report.Systems[0].Gates = append(c.report.Systems[0].Gates, Gate{Status: status})
		}
		status, words := c.report.verdict()
		assert.Equal(t, c.status, status, c.words)
		assert.Equal(t, c.words, words)
	}
}

func TestAMeanIsNeverRoundedOntoALimit(t *testing.T) {
	m := Metric{Max: 10, Target: new(8.0), Warning: new(6.0)}
	assert.Equal(t, "5.999", m.format(5.999))
	assert.Equal(t, warningSign, m.grade(5.999))
	assert.Equal(t, "6.00", m.format(6-1e-12))
	assert.Equal(t, grade{}, m.grade(6-1e-12))
	assert.Equal(t, onTarget, m.grade(8-1e-12))

	rate := Metric{Max: 1, LowerIsBetter: true, Target: new(0.1), Warning: new(0.2)}
	assert.Equal(t, []grade{onTarget, {}, warningSign}, []grade{rate.grade(0.1), rate.grade(0.2), rate.grade(0.21)})
}

func TestBlameAloneDoesNotMakeAnAnswerFail(t *testing.T) {
	s := System{
		Gates: []Gate{{Status: Failed, Questions: []string{"bad", "lost", "drifted"}}, {Status: Failed, Questions: []string{"lost"}}},
		Answers: []Answer{
			{ID: "bad", Bad: true, Diagnosis: &Diagnosis{Stage: Retrieved}},
			{ID: "lost", Diagnosis: &Diagnosis{Stage: Missed}},
			{ID: "drifted", Diagnosis: &Diagnosis{Stage: Retrieved}},
			{ID: "lost but answered", Diagnosis: &Diagnosis{Stage: Cut}},
		},
	}
	assert.Equal(t, map[string]int{"bad": 1, "lost": 1, "drifted": 3}, s.blamed())
	assert.Equal(t, 2, s.tally().fine)
	assert.Equal(t, "1 × evidence not retrieved; 1 × evidence retrieved but answered badly", s.tally().describe())
}

func TestAnAnswerCountsUnderTheFirstThingThatWentWrong(t *testing.T) {
	for want, a := range map[string]Answer{
		"evidence not retrieved":              {Diagnosis: &Diagnosis{Stage: Missed}, FirstFault: WrongRefusal},
		"no answer, though there is one":      {Diagnosis: &Diagnosis{Stage: Retrieved}, FirstFault: WrongRefusal},
		"source retrieved but answered badly": {ContextSources: []string{"", "a.md"}},
		"answer poor, no evidence to trace":   {},
	} {
		a.Bad = true
		assert.Equal(t, "1 × "+want, (&System{Answers: []Answer{a}}).tally().describe())
	}
}
