// Package defaultmodel tests from outside which model a test gets when it names
// none: a whole test binary, ./scenario, against a scripted loopback server.
package defaultmodel

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

const pinPath = "testdata/ragtest/TestBot/default-model.json"

func TestWholeProcess(t *testing.T) {
	binary := testkit.Build(t, "./scenario")
	for name, scenario := range map[string]func(*testing.T, checkout){
		"a new test on OpenAI gets the current model and its profile": func(t *testing.T, c checkout) {
			c.script = shutDown
			o := c.pass(key, update)
			require.Len(t, o.calls, 8)
			for _, call := range o.calls {
				assert.Equal(t, "api.openai.com", call.Host)
				assert.Equal(t, `["gpt-6-luna","none",0,500]`,
					gjson.Get(call.Text, "[model,reasoning_effort,temperature,max_completion_tokens,max_tokens]").Raw)
			}
			assert.Zero(t, o.notices()+c.replays(luna).notices())
			assert.NoFileExists(t, filepath.Join(c.Dir, pinPath))
			c.replays(luna, proxy, "RAGTEST_MODE=replay")
		},

		"so does a client that records nothing": func(t *testing.T, c checkout) {
			c.tests = "TestPlainClient"
			assert.Equal(t, []string{luna}, c.pass(update).models())
		},

		"a proxy is asked for the earlier name": func(t *testing.T, c checkout) {
			o := c.pass(proxy, update)
			require.Len(t, o.calls, 8)
			for _, call := range o.calls {
				assert.Equal(t, `["gpt-4o-mini",0,500]`, gjson.Get(call.Text, "[model,reasoning_effort,temperature,max_tokens]").Raw)
			}
			c.replays(mini)
		},

		"so is Azure": func(t *testing.T, c checkout) {
			o := c.pass("AZURE_OPENAI_ENDPOINT=https://shop.azure.test", key, update)
			assert.Equal(t, "/openai/deployments/gpt-4o-mini/chat/completions", o.calls[0].URL.Path)
			c.replays(mini)
		},

		"a proxy is asked for it in a new test too, with a warning": func(t *testing.T, c checkout) {
			c.pass(key, update)
			o := c.fail(proxy) // the baseline has another judge
			assert.Equal(t, []string{mini}, o.models())
			assert.Contains(t, o.output, "set RAGTEST_MODEL="+luna)
		},

		"the code and RAGTEST_MODEL outrank the recordings": func(t *testing.T, c checkout) {
			c.recordWithMini()
			assert.Zero(t, c.replays(mini, "RAGTEST_MODEL="+mini).notices())
			assert.Equal(t, []string{"large", "small"}, c.pass(key, update, "RAGTEST_MODEL=large", "ANSWERER=small").models())
		},

		"an old test keeps its model, and says so once": func(t *testing.T, c checkout) {
			for _, c.tests = range []string{"TestBot", "TestSubtests", "TestWrappedClient"} {
				c.recordWithMini()
				assert.Equal(t, 1, c.replays(mini).notices(), c.tests)
				c.replays(mini, key)
				c.replays(mini, "RAGTEST_MODE=prune")
			}
			c.tests = "TestNoSuite"
			c.recordWithMini()
			assert.Equal(t, 1, c.pass().notices())
		},

		"and says it in the job summary": func(t *testing.T, c checkout) {
			c.tests = "TestWrappedClient"
			c.recordWithMini()
			summary := filepath.Join(t.TempDir(), "summary.md")
			assert.Equal(t, 1, c.pass("GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+summary).notices())
			data, err := os.ReadFile(summary)
			require.NoError(t, err)
			assert.Equal(t, 1, strings.Count(string(data), "2027-01-14"), string(data))
		},

		"and records new questions with it": func(t *testing.T, c checkout) {
			c.recordWithMini()
			c.script = func(w http.ResponseWriter, call fakeapi.Call) {
				if call.Method == http.MethodGet {
					fakeapi.Send(w, http.StatusOK, `{"data":[{"id":"gpt-4o-mini","shutdown_date":"2027-01-14"}]}`)
				}
			}
			o := c.pass(key, update, "EDIT=?")
			assert.Equal(t, []string{mini}, o.models())
			assert.Equal(t, 1, o.notices())
		},

		"and keeps it when its only recording is damaged": func(t *testing.T, c checkout) {
			c.tests = "TestNoSuite"
			c.recordWithMini()
			for path, text := range testkit.Files(t, c.Dir) {
				require.NoError(t, os.WriteFile(filepath.Join(c.Dir, path), []byte(text[:len(text)-20]), 0o644))
			}
			assert.Contains(t, c.fail().output, "is damaged")
			assert.Equal(t, []string{mini}, c.pass(key).models())
		},

		"trying the current model does not move it": func(_ *testing.T, c checkout) {
			c.recordWithMini()
			c.fail(key, "RAGTEST_MODEL="+luna) // the baseline has another judge
			c.replays(mini)
			c.move()
			c.replays(luna)
		},

		"the printed command moves it, and no other test": func(t *testing.T, c checkout) {
			c.tests = "TestBot|TestSubtests"
			c.recordWithMini()
			c.script, c.tests = shutDown, "TestBot"
			assert.Equal(t, []string{luna}, c.move().models())
			assert.Zero(t, c.replays(luna).notices())
			files := testkit.Files(t, filepath.Join(c.Dir, "testdata/ragtest/TestBot"))
			assert.Len(t, files, 8)
			assert.NotContains(t, strings.Join(slices.Collect(maps.Values(files)), ""), mini)

			c.tests = "TestSubtests"
			c.replays(mini)
		},

		"it moves a test that cannot be pruned": func(t *testing.T, c checkout) {
			c.tests = "TestSubtests"
			c.recordWithMini()
			c.move()
			assert.Zero(t, c.replays(luna).notices())
		},

		"it moves a test whose system names the earlier model": func(_ *testing.T, c checkout) {
			c.recordWithMini("ANSWERER=" + mini)
			c.move("ANSWERER=" + mini)
			c.replays(luna, "ANSWERER="+mini)
		},

		"it moves a test on another endpoint": func(_ *testing.T, c checkout) {
			c.pass(proxy, update)
			c.move(proxy)
			c.replays(luna, proxy)
			c.replays(luna)
		},

		"without a key it fails and changes nothing": func(t *testing.T, c checkout) {
			for _, c.tests = range []string{"TestBot", "TestSubtests"} {
				c.recordWithMini()
				before := testkit.Files(t, c.Dir)
				command, variables := c.following(c.replays(mini))
				command.fail(variables...)
				assert.Equal(t, before, testkit.Files(t, c.Dir))
			}
		},

		"a new test whose system names the earlier model stays new": func(t *testing.T, c checkout) {
			assert.Equal(t, []string{mini, luna}, c.pass(key, update, "ANSWERER="+mini).models())
			assert.Zero(t, c.replays(luna, "ANSWERER="+mini).notices())
			c.replays(luna, "ANSWERER="+mini, "RAGTEST_MODE=prune")
		},

		"parallel tests behind wrappers each get their own": func(t *testing.T, c checkout) {
			c.tests = "TestParallelA"
			c.recordWithMini()
			c.tests = "TestParallel"
			assert.Equal(t, []string{luna}, c.pass(key, update).models())
			assert.Contains(t, c.replays(mini).output, "judge "+luna+"@")
		},

		"a test replays what it has just recorded elsewhere": func(t *testing.T, c checkout) {
			c.tests = "TestRecordThenReplay"
			assert.Len(t, c.pass(update).calls, 4)
		},

		"model not found gives an old test the command": func(_ *testing.T, c checkout) {
			c.recordWithMini()
			c.script = shutDown
			o := c.fail(key, "EDIT=?")
			_, o.output, _ = strings.Cut(o.output, `has no model "gpt-4o-mini"`)
			o.output, _, _ = strings.Cut(o.output, "warning:") // the notice has the command too
			command, variables := c.following(o)
			command.pass(append(variables, key, "EDIT=?")...)
			c.replays(luna, "EDIT=?")
		},

		"and gives any other the setting and the successor": func(t *testing.T, c checkout) {
			c.script = shutDown
			plain := c
			plain.tests = "TestPlainClient"
			for _, o := range []outcome{c.fail(proxy), c.fail(key, "ANSWERER="+mini), plain.fail("RAGTEST_MODEL=" + mini)} {
				assert.Contains(t, o.output, "RAGTEST_MODEL")
				assert.Contains(t, o.output, luna+" takes its place")
			}
		},

		"a stored default of version 1 is read": func(t *testing.T, c checkout) {
			c.recordWithMini()
			c.pass(key, update, "RAGTEST_MODEL="+luna)
			stored := "\ufeff{\r\n\"version\": 1, \"model\": \"gpt-6-luna\", \"every_endpoint\": true}\r\n"
			require.NoError(t, os.WriteFile(filepath.Join(c.Dir, pinPath), []byte(stored), 0o644))
			c.replays(luna)
			c.replays(luna, proxy)
		},

		"one that cannot be read is named and left alone": func(t *testing.T, c checkout) {
			c.recordWithMini()
			for stored, want := range map[string]string{
				`{"version": 2, "model": {}}`: "newer ragtest",
				`{"version": 1}`:              "damaged",
				"<<<<<<< HEAD":                "damaged",
			} {
				require.NoError(t, os.WriteFile(filepath.Join(c.Dir, pinPath), []byte(stored), 0o644))
				o := c.fail(key, update)
				assert.Regexp(t, `default-model.json .*`+want, o.output)
				assert.Empty(t, o.calls)
				assert.Equal(t, stored, testkit.Files(t, c.Dir)[pinPath])
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, checkout{Checkout: binary.Checkout(t), tests: "TestBot"})
		})
	}
}
