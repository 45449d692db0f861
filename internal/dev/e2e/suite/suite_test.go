// Package e2e checks what only a real test binary shows: exit status, -run,
// the test deadline and Go's test cache. The binary is built from ./scenario.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// project is a folder in which the scenario binary runs.
type project struct {
	*testing.T
	bin testkit.Binary
	dir string
}

func (p project) expect(pass bool, env []string, args ...string) string {
	p.Helper()
	out, passed := p.bin.Run(p.T, p.dir, env, args...)
	require.Equal(p.T, pass, passed, out)
	return out
}

func (p project) passes(env []string, args ...string) string {
	p.Helper()
	return p.expect(true, env, args...)
}

func (p project) fails(env []string, args ...string) string {
	p.Helper()
	return p.expect(false, env, args...)
}

func (p project) baseline() string {
	data, err := os.ReadFile(filepath.Join(p.dir, "baseline.json"))
	require.NoError(p.T, err)
	return string(data)
}

func TestBinary(t *testing.T) {
	t.Parallel()
	bin := testkit.Build(t, "./scenario")
	for name, check := range map[string]func(project){
		"each gate sets the exit status":      eachGate,
		"the rerun command asks one question": rerun,
		"filters":                             filters,
		"partial runs and baselines":          partialBaselines,
		"errors":                              errorsFailWithoutAGate,
		"deadline":                            deadline,
	} {
		t.Run(name, func(t *testing.T) { check(project{t, bin, t.TempDir()}) })
	}
}

func eachGate(p project) {
	p.passes([]string{"GATE=NoRegression"}, "-test.run=TestGate", "-update")
	for _, gate := range []string{"NoWarningSigns", "MeetsTargets", "AtLeast", "AtMost", "NoRegression", "NoWorseThan", "Tagged", "EachQuestion"} {
		p.passes([]string{"GATE=" + gate}, "-test.run=TestGate")
		out := p.fails([]string{"GATE=" + gate, "SCENARIO=wrong"}, "-test.run=TestGate")
		assert.Contains(p, out, gate)
		assert.Contains(p, out, "it is wrong")
		assert.NotContains(p, out, "--- FAIL: TestGate/", "question subtests never fail")
	}
}

func rerun(p project) {
	command := regexp.MustCompile(`Rerun one: go test -tags scenario -v -run '([^']*)' github.com/ragtest/ragtest/internal/dev/e2e/scenario\n`)
	for _, id := range []string{"a", "a/b", "a b", "a_b", "a#01", "it's (1+1)?|[x]", "##[group]", "价格"} {
		env := []string{"GATE=NoWorseThan", "SCENARIO=wrong " + id}
		out := p.fails(env, "-test.run=TestGate", "-test.v")
		assert.NotContains(p, out, "##[")
		found := command.FindStringSubmatch(out)
		require.NotNil(p, found, out)

		out = p.fails(env, "-test.v", "-test.run="+found[1])
		assert.Equal(p, []string{fmt.Sprintf("asked good %x", id), fmt.Sprintf("asked mine %x", id)},
			regexp.MustCompile(`asked \w+ \w+`).FindAllString(out, -1))
		assert.Contains(p, out, "1 of 8 questions")
		assert.Contains(p, out, "expected: right", "a question that runs alone is logged in full")
	}
}

func filters(p project) {
	assert.Contains(p, p.fails(nil, "-test.run=TestCompare/one/nothing"), "no questions ran")
	assert.Contains(p, p.fails(nil, "-test.run=TestCompare/nothing"), "no questions ran")
	assert.Contains(p, p.fails([]string{"GATE=AtLeast"}, "-test.run=TestGate/run1"), "no questions ran")

	out := p.passes([]string{"SCENARIO=wrong"}, "-test.run=TestCompare/two", "-test.v")
	assert.Contains(p, out, "the filter picked another system")
	assert.NotContains(p, out, "asked one")

	assert.Contains(p, p.passes(nil, "-test.run=TestCompare", "-test.skip=TestCompare//^a$", "-test.v"), "7 of 8 questions")
	assert.NotContains(p, p.passes([]string{"GATE=AtLeast"}, "-test.run=TestGate", "-test.count=2", "-test.v"), "run3")
}

func partialBaselines(p project) {
	gate := "GATE=NoRegression"
	assert.Contains(p, p.fails([]string{gate}, "-test.run=TestGate"), "RAGTEST_UPDATE=1 go test -tags scenario -v -run '^TestGate$'")
	p.passes([]string{gate, "RAGTEST_UPDATE=1"}, "-test.run=TestGate")
	before := p.baseline()

	p.passes([]string{gate, "SCENARIO=wrong a_b"}, "-test.run=TestGate//^a$")
	p.fails([]string{gate, "SCENARIO=wrong a"}, "-test.run=TestGate//^a$")
	assert.Contains(p, p.fails([]string{gate, "RAGTEST_UPDATE=1", "SCENARIO=wrong"}, "-test.run=TestGate//^a$"), "not updated")
	p.fails([]string{gate, "RAGTEST_UPDATE=1", "SCENARIO=error"}, "-test.run=TestGate")
	assert.Equal(p, before, p.baseline())
}

func errorsFailWithoutAGate(p project) {
	p.passes([]string{"GATE=none", "SCENARIO=wrong"}, "-test.run=TestCompare")
	p.fails([]string{"GATE=none", "SCENARIO=error"}, "-test.run=TestCompare")
	assert.Contains(p, p.fails(nil, "-test.run=TestEmpty"), "Suite.Pairs is empty")
	for fault, message := range map[string]string{"error": "the service is down", "fatal": "the key was refused"} {
		assert.Equal(p, 1, strings.Count(p.fails([]string{"SCENARIO=" + fault}, "-test.run=TestCompare"), message))
	}
}

func deadline(p project) {
	out := p.fails([]string{"SCENARIO=hang"}, "-test.run=TestCompare", "-test.timeout=5s", "-test.v")
	assert.Contains(p, out, "stopped before the test deadline")
	assert.Contains(p, out, "progress: 0 of 16 done")
	assert.NotContains(p, out, "panic")
}

func TestRunIsNeverCached(t *testing.T) {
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
