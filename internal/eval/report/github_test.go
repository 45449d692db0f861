package report

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnnotationMarksTheQuestionsLine(t *testing.T) {
	r := sample(t)
	r.Questions[0].File = "a,b/100%:c.yaml"
	lines := r.Annotations()
	require.Len(t, lines, 1)
	assert.Regexp(t, `^::error file=a%2Cb/100%25%3Ac.yaml,line=3,title=NoWarningSigns failed on fixed::Question returns: How long`, lines[0])
	assert.Contains(t, lines[0], "%0AAnswer: Within 14 days.%0ARetrieved: (1 of 1) Items can be returned%0AJudge: The context gives no number of days.%0A")

	r.TestFailed = false
	assert.Empty(t, r.Annotations(), "the test expected the gate to fail")
}

func TestAGateWithNoQuestionToBlameIsAnnotatedToo(t *testing.T) {
	r := sample(t)
	r.Systems[1].Gates[0] = Gate{Name: "NoRegression", Status: Failed, Error: "no baseline", Advice: []string{"To write a: b.json: go test"}}
	assert.Equal(t, []string{"::error title=NoRegression failed on fixed::TestSupportBot: no baseline%0ATo write a: b.json: go test"}, r.Annotations())

	r = &Report{Test: "TestA", TestFailed: true, Error: "one\n::two"}
	assert.Equal(t, []string{"::error title=TestA could not start::Cause: one ::two"}, r.Annotations())
}

func TestTheRerunLineSurvivesTheRunnersCut(t *testing.T) {
	for _, letter := range []string{"x", "%", "😀"} {
		r := poisoned(t, strings.Repeat(letter, 700))
		rerun := "go test -run '^TestBot$/^" + strings.Repeat("q", 700) + "$' example.com/bot"
		r.Questions[0].Rerun = rerun
		lines := r.Annotations()
		require.NotEmpty(t, lines)
		_, escaped, _ := strings.Cut(lines[0][2:], "::")
		message := strings.NewReplacer("%0A", "\n", "%25", "%").Replace(escaped)
		assert.InDelta(t, 4096-25, len(utf16.Encode([]rune(message))), 25)
		assert.True(t, strings.HasSuffix(message, "\nRerun: "+rerun), letter)
		assert.Contains(t, message, "\nGate: ", "every line keeps its start")
	}
}

func TestGatesShareTheAnnotationLimit(t *testing.T) {
	lines := crowded(2, 50, "text").Annotations()
	require.Len(t, lines, annotationLimit)
	assert.Contains(t, lines[0], "line=1,title=AtLeast failed on system0")
	assert.Contains(t, lines[1], "line=1,title=AtLeast failed on system1")
	assert.Contains(t, lines[9], "line=5,")
}

func TestHostileTextMakesNoWorkflowCommand(t *testing.T) {
	shape := regexp.MustCompile(`^::(error|warning) (file=[^,:]+,(line=\d+,)?)?title=[^,:]+::[^\x00-\x1f]+$`)
	for _, s := range hostile {
		r := poisoned(t, s)
		r.Unchecked = []string{s}
		lines := r.Annotations()
		require.NotEmpty(t, lines)
		for _, line := range lines {
			assert.Regexp(t, shape, line)
			assert.NotContains(t, line, "##[")
			// The runner prints the message, so its lines must be harmless too.
			for _, printed := range strings.Split(line, "%0A")[1:] {
				assert.Regexp(t, `^(Earlier turn 1|Fault|Scores|Expected|Also right|Answer|Error|Retrieved|Judge|Diagnosis|Gate|Rerun): `, printed)
			}
		}
	}
}
