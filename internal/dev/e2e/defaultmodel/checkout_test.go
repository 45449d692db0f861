package defaultmodel

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	mini = "gpt-4o-mini"
	luna = "gpt-6-luna"

	key    = "OPENAI_API_KEY=sk-made-up-0123456789"
	proxy  = "OPENAI_BASE_URL=http://proxy.test/v1"
	update = "RAGTEST_UPDATE=1"
)

// checkout is a user's package, from which some tests of package scenario are run.
type checkout struct {
	testkit.Checkout
	tests  string                                  // a -run pattern
	script func(http.ResponseWriter, fakeapi.Call) // the provider's
}

// outcome is what one run printed and asked.
type outcome struct {
	output string
	calls  []fakeapi.Call // chat calls
}

func (c checkout) run(expect func(testkit.Checkout, ...string) string, env []string) outcome {
	c.T.Helper()
	provider := &fakeapi.Provider{Script: c.script}
	server := httptest.NewServer(provider)
	defer server.Close()
	output := expect(c.With(env...).With("PROVIDER="+server.Listener.Addr().String()), "-test.v", "-test.parallel=2", "-test.run="+c.tests)
	require.Contains(c.T, output, "=== RUN")
	return outcome{output, slices.DeleteFunc(provider.Calls(), func(call fakeapi.Call) bool { return call.Method != http.MethodPost })}
}

func (c checkout) pass(env ...string) outcome {
	c.T.Helper()
	return c.run(testkit.Checkout.Pass, env)
}

func (c checkout) fail(env ...string) outcome {
	c.T.Helper()
	return c.run(testkit.Checkout.Fail, env)
}

// recordWithMini writes the files that the earlier default would have.
func (c checkout) recordWithMini(env ...string) {
	c.T.Helper()
	c.pass(append(env, key, update, "RAGTEST_MODEL="+mini)...)
}

// replays asserts that the judge is model, and that no call is made and no file changed.
func (c checkout) replays(model string, env ...string) outcome {
	c.T.Helper()
	before := testkit.Files(c.T, c.Dir)
	o := c.pass(env...)
	assert.Empty(c.T, o.models())
	assert.Contains(c.T, o.output, "judge "+model+"@")
	assert.Equal(c.T, before, testkit.Files(c.T, c.Dir))
	return o
}

var moveCommand = regexp.MustCompile(`run: ((?:\w+=\S+ )+)go test .*-run '(\S+)' \S+/scenario\n`)

// following returns c set up to run the command that o printed, and that command's variables.
func (c checkout) following(o outcome) (checkout, []string) {
	c.T.Helper()
	match := moveCommand.FindStringSubmatch(o.output)
	require.NotNil(c.T, match, o.output)
	c.tests = match[2]
	return c, strings.Fields(match[1])
}

// move runs the command that a keyless run prints.
func (c checkout) move(env ...string) outcome {
	c.T.Helper()
	c, variables := c.following(c.replays(mini, env...))
	return c.pass(slices.Concat(env, variables, []string{key})...)
}

// models returns the distinct names that were asked for.
func (o outcome) models() []string {
	var names []string
	for _, call := range o.calls {
		names = append(names, gjson.Get(call.Text, "model").Str)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (o outcome) notices() int { return strings.Count(o.output, "2027-01-14") }

// shutDown is a provider that no longer has the earlier model.
func shutDown(w http.ResponseWriter, call fakeapi.Call) {
	if gjson.Get(call.Text, "model").Str == mini {
		fakeapi.Send(w, http.StatusNotFound, `{"error":{"message":"The model has been deprecated","code":"model_not_found"}}`)
	}
}
