package recording

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// repeated is made up. Markdown, HTML, JSON and annotations each escape some of it.
const repeated = "mk-Qw7Zx9Lp2Vb4_Nm6Tr8Yh-3Jd5Fg1Ks0<Hc7Wx2%Bn4Ue9/Ra6Xo3Pi8"

// filesOf returns the text of every file below dir, by its path.
func filesOf(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}

// assertNoKey looks for any eight bytes of the key in a run's output and files.
func assertNoKey(t *testing.T, c checkout, output string) {
	t.Helper()
	texts := filesOf(t, c.Dir)
	texts["the log"] = output
	for name, text := range texts {
		for i := range len(repeated) - 7 {
			if at := strings.Index(text, repeated[i:i+8]); at >= 0 {
				t.Errorf("%s holds part of the key: %s", filepath.Base(name), text[max(at-60, 0):min(at+60, len(text))])
				break
			}
		}
	}
}

func (c checkout) reporting() checkout {
	return c.with("RAGTEST_REPORT="+filepath.Join(c.Dir, "reports"), "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+filepath.Join(c.Dir, "summary.md"))
}

// sending returns c with the key known only from a request that carries it.
func (c checkout) sending() checkout {
	server := httptest.NewServer(&fakeapi.Provider{})
	c.T.Cleanup(server.Close)
	return c.with("SEND_TO=" + server.URL + "/v1")
}

func TestAKeyNeverLeaves(t *testing.T) {
	binary := testkit.Build(t, "./scenario/keys")
	start := func(t *testing.T, env ...string) checkout {
		return checkout{binary.Checkout(t)}.with("REPEATED=" + repeated).with(env...)
	}

	for name, known := range map[string]func(checkout) checkout{
		"from the environment": func(c checkout) checkout { return c.with("OPENAI_API_KEY=" + repeated) },
		"from a request":       checkout.sending,
	} {
		t.Run("output, with a key "+name, func(t *testing.T) {
			c := known(start(t)).reporting()
			output := c.Fail("-test.v", "-test.run=TestOutput")
			assertNoKey(t, c, output+c.Fail("-test.v", "-test.run=TestOutput/.*/.*/^q1$"))
			assert.Contains(t, output, "::error ")
			assert.Contains(t, output, "Use [redacted] here.")
			for _, pattern := range []string{"summary.md", "reports/*quoting_answers*.md", "reports/*quoting_answers*.html", "reports/*quoting_answers*.result.json", "reports/*expectations*.html"} {
				files, _ := filepath.Glob(filepath.Join(c.Dir, pattern))
				require.NotEmpty(t, files, pattern)
				assert.Contains(t, filesOf(t, files[0])[files[0]], "redacted", pattern)
			}
		})
	}

	t.Run("a placeholder stays", func(t *testing.T) {
		c := start(t, "REPEATED=ollama", "OPENAI_API_KEY=ollama", "GEMINI_API_KEY=seat").reporting()
		output := c.Fail("-test.v", "-test.run=TestOutput")
		assert.Contains(t, output, "Use ollama here.")
		assert.NotContains(t, fmt.Sprint(output, filesOf(t, c.Dir)), "redacted")
	})

	t.Run("recordings mask another client's key, and replay", func(t *testing.T) {
		masked, plain := start(t).sending().with("RAGTEST_UPDATE=1"), start(t, "RAGTEST_UPDATE=1")
		p, q := &fakeapi.Provider{}, &fakeapi.Provider{}
		assertNoKey(t, masked, masked.asking(p).Pass("-test.v", "-test.run=TestRecordings"))
		plain.asking(q).Pass("-test.run=TestRecordings")

		bodies := func(p *fakeapi.Provider) (texts []string) {
			for _, call := range p.Calls() {
				texts = append(texts, call.Text)
			}
			return texts
		}
		require.Len(t, p.Calls(), 4)
		assert.ElementsMatch(t, bodies(q), bodies(p))
		baseline := func(c checkout) string {
			data, err := os.ReadFile(filepath.Join(c.Dir, "testdata", "baseline.json"))
			require.NoError(t, err)
			return string(data)
		}
		assert.Equal(t, baseline(plain), baseline(masked))
		assert.Zero(t, masked.with("RAGTEST_UPDATE=0").calls("-test.run=TestRecordings"))
	})

	t.Run("a reply that holds another client's key is not recorded", func(t *testing.T) {
		c := start(t, "RAGTEST_UPDATE=1").sending().asking(&fakeapi.Provider{Script: func(w http.ResponseWriter, _ fakeapi.Call) {
			fakeapi.Send(w, http.StatusOK, fakeapi.Chat("m", strings.Replace(fakeapi.Verdict, "Scripted.", repeated, 1)))
		}})
		output := c.Pass("-test.v", "-test.run=TestRecordings")
		assertNoKey(t, c, output)
		assert.Contains(t, output, "holds an API key, so it was not recorded")
	})

	for _, test := range []string{"TestBaseline", "TestSnapshot"} {
		t.Run(test+" is not written", func(t *testing.T) {
			c := start(t, "OPENAI_API_KEY="+repeated, "RAGTEST_UPDATE=1")
			output := c.Fail("-test.run=" + test)
			assertNoKey(t, c, output)
			assert.Contains(t, output, "it would hold an API key")
		})
	}
}
