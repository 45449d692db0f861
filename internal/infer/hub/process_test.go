package hub

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakehub"
)

const childVariable = "HUB_TEST_CHILD"

// process is this binary, getting the rig's model.
type process struct {
	*exec.Cmd
	log string
}

func startProcess(t *testing.T) process {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestTwoProcesses$")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), childVariable+"=1", "GORACE=atexit_sleep_ms=0"), log, log
	require.NoError(t, cmd.Start())
	return process{cmd, log.Name()}
}

func (p process) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

func TestTwoProcesses(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		mustGet(t, repo, modelFiles(1))
		return
	}
	// start returns one process that is half way through the weights, and one that waits for it.
	start := func(t *testing.T) (r *rig, first, second process, proceed chan struct{}) {
		r, proceed = newRig(t), make(chan struct{})
		r.atStore(func(n int, w http.ResponseWriter, req *http.Request, serve http.HandlerFunc) {
			rest := fakehub.SendPart(w, req, serve, weightsSize/2)
			if n == 1 {
				select {
				case <-proceed:
				case <-req.Context().Done():
				}
			}
			_, _ = w.Write(rest)
		})
		t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "600")
		first = startProcess(t)
		waitFor(t, func() bool {
			info, err := os.Stat(r.blob(Weights) + ".incomplete")
			return err == nil && info.Size() == weightsSize/2
		})
		second = startProcess(t)
		waitFor(t, func() bool { return strings.Contains(second.output(), "waiting for another process") })
		return r, first, second, proceed
	}

	t.Run("download once", func(t *testing.T) {
		r, first, second, proceed := start(t)
		close(proceed)
		assert.NoError(t, first.Wait(), first.output())
		assert.NoError(t, second.Wait(), second.output())
		assert.Len(t, r.Downloads(), 1)
	})
	t.Run("one finishes what a killed one began", func(t *testing.T) {
		r, first, second, _ := start(t)
		require.NoError(t, first.Process.Kill())
		assert.Error(t, first.Wait())
		assert.NoError(t, second.Wait(), second.output())
		assert.Equal(t, []string{"", "bytes=1000000-"}, ranges(r.Downloads()))
		assert.Contains(t, second.output(), "the last 1 MB of 2 MB")
	})
}
