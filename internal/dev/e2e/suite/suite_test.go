// Package suite tests what only a whole test binary shows of a Suite: exit
// status, -run, the test deadline and Go's test cache. The binary is ./scenario.
package suite

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestWholeProcess(t *testing.T) {
	t.Parallel()
	binary := testkit.Build(t, "./scenario")
	for name, scenario := range map[string]func(*testing.T, testkit.Checkout){
		"each gate sets the exit status":      eachGate,
		"the rerun command asks one question": rerun,
		"filters":                             filters,
		"partial runs and baselines":          partialBaselines,
		"a gate with nothing to compare":      filteredGates,
		"what is left unchecked":              unchecked,
		"errors":                              errorsFailWithoutAGate,
		"a stale quote":                       staleQuote,
		"deadline":                            deadline,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, binary.Checkout(t))
		})
	}
}

func eachGate(t *testing.T, c testkit.Checkout) {
	c.With("GATE=NoRegression").Pass("-test.run=TestGate", "-update")
	for _, gate := range []string{"NoWarningSigns", "MeetsTargets", "AtLeast", "AtMost", "NoRegression", "NoWorseThan", "Tagged", "EachQuestion"} {
		c.With("GATE=" + gate).Pass("-test.run=TestGate")
		out := c.With("GATE="+gate, "SCENARIO=wrong").Fail("-test.run=TestGate")
		assert.Contains(t, out, gate)
		assert.Contains(t, out, "it is wrong")
		assert.NotContains(t, out, "--- FAIL: TestGate/", "question subtests never fail")
	}
}

func rerun(t *testing.T, c testkit.Checkout) {
	command := regexp.MustCompile(`Rerun one: go test -tags scenario -v -run '([^']*)' github.com/ragtest/ragtest/internal/dev/e2e/suite/scenario\n`)
	for _, id := range []string{"a", "a/b", "a b", "a_b", "a#01", "it's (1+1)?|[x]", "##[group]", "价格"} {
		c := c.With("GATE=NoWorseThan", "SCENARIO=wrong "+id)
		out := c.Fail("-test.run=TestGate", "-test.v")
		assert.NotContains(t, out, "##[")
		found := command.FindStringSubmatch(out)
		require.NotNil(t, found, out)

		out = c.Fail("-test.v", "-test.run="+found[1])
		assert.Equal(t, []string{fmt.Sprintf("asked good %x", id), fmt.Sprintf("asked mine %x", id)},
			regexp.MustCompile(`asked \w+ \w+`).FindAllString(out, -1))
		assert.Contains(t, out, "1 of 8 questions")
		assert.Contains(t, out, "expected: right", "a question that runs alone is logged in full")
	}
}

func filters(t *testing.T, c testkit.Checkout) {
	assert.Contains(t, c.Fail("-test.run=TestCompare/one/nothing"), "no questions ran")
	assert.Contains(t, c.Fail("-test.run=TestCompare/nothing"), "no questions ran")
	assert.Contains(t, c.With("GATE=AtLeast").Fail("-test.run=TestGate/run1"), "no questions ran")

	out := c.With("SCENARIO=wrong").Pass("-test.run=TestCompare/two", "-test.v")
	assert.Contains(t, out, "the filter picked another system")
	assert.NotContains(t, out, "asked one")

	assert.Contains(t, c.Pass("-test.run=TestCompare", "-test.skip=TestCompare//^a$", "-test.v"), "7 of 8 questions")
	assert.NotContains(t, c.With("GATE=AtLeast").Pass("-test.run=TestGate", "-test.count=2", "-test.v"), "run3")
}

func partialBaselines(t *testing.T, c testkit.Checkout) {
	gate := "GATE=NoRegression"
	assert.Contains(t, c.With(gate).Fail("-test.run=TestGate"), "RAGTEST_UPDATE=1 go test -tags scenario -v -run '^TestGate$'")
	c.With(gate, "RAGTEST_UPDATE=1").Pass("-test.run=TestGate")
	before := testkit.Files(t, c.Dir)["baseline.json"]
	require.NotEmpty(t, before)

	c.With(gate, "SCENARIO=wrong a_b").Pass("-test.run=TestGate//^a$")
	c.With(gate, "SCENARIO=wrong a").Fail("-test.run=TestGate//^a$")
	assert.Contains(t, c.With(gate, "RAGTEST_UPDATE=1", "SCENARIO=wrong").Fail("-test.run=TestGate//^a$"), "not updated")
	c.With(gate, "RAGTEST_UPDATE=1", "SCENARIO=error").Fail("-test.run=TestGate")
	assert.Equal(t, before, testkit.Files(t, c.Dir)["baseline.json"])
}

func errorsFailWithoutAGate(t *testing.T, c testkit.Checkout) {
	c.With("GATE=none", "SCENARIO=wrong").Pass("-test.run=TestCompare")
	c.With("GATE=none", "SCENARIO=error").Fail("-test.run=TestCompare")
	assert.Contains(t, c.Fail("-test.run=TestEmpty"), "Suite.Pairs is empty")
	for fault, message := range map[string]string{"error": "the service is down", "fatal": "the key was refused"} {
		assert.Equal(t, 1, strings.Count(c.With("SCENARIO="+fault).Fail("-test.run=TestCompare"), message))
	}
}

func deadline(t *testing.T, c testkit.Checkout) {
	out := c.With("SCENARIO=hang").Fail("-test.run=TestCompare", "-test.timeout=5s", "-test.v")
	assert.Contains(t, out, "stopped before the test deadline")
	assert.Contains(t, out, "progress: 0 of 16 done")
	assert.NotContains(t, out, "panic")
}

func TestRunIsNeverCached(t *testing.T) {
	testkit.SkipUnderRace(t)
	t.Parallel()
	cachedOnRepeat := func(test string) bool {
		var out []byte
		for range 2 {
			cmd := exec.Command("go", "test", "-tags=scenario", "-ldflags=-s -w", "-run="+test, "./scenario")
			cmd.Env = append(testkit.CleanEnv(), "GOFLAGS=")
			var err error
			out, err = cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
		}
		return strings.Contains(string(out), "(cached)")
	}
	require.True(t, cachedOnRepeat("NoSuchTest"), "the cache must work here for this test to show anything")
	assert.False(t, cachedOnRepeat("TestCompare"))
}
