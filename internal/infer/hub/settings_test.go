package hub

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakehub"
)

func TestEachCacheSettingOutranksTheLast(t *testing.T) {
	fakehub.Start(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("SCRATCH", home)
	for _, step := range []struct{ variable, value, want string }{
		{"HF_HOME", "", ".cache/huggingface/hub"},
		{"XDG_CACHE_HOME", home + "/xdg", "xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "${SCRATCH}/old", "old"},
		{"HF_HUB_CACHE", "$SCRATCH/$NOT_SET", "$NOT_SET"},
	} {
		t.Setenv(step.variable, step.value)
		dir, err := CurrentEnvironment().cacheDir()
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(home, step.want), dir)
	}
}

func TestEachTokenSettingOutranksTheLast(t *testing.T) {
	h := fakehub.Start(t)
	assert.Empty(t, CurrentEnvironment().readToken())
	home := filepath.Dir(h.Cache)
	write(t, filepath.Join(home, "token"), []byte("home\r\n"))
	write(t, filepath.Join(home, "other"), []byte("path"))
	for _, step := range []struct{ variable, value, want string }{
		{"HF_HOME", home, "home"},
		{"HF_TOKEN_PATH", filepath.Join(home, "other"), "path"},
		{"HUGGING_FACE_HUB_TOKEN", "old", "old"},
		{"HF_TOKEN", " new\n", "new"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "ON", ""},
	} {
		t.Setenv(step.variable, step.value)
		assert.Equal(t, step.want, CurrentEnvironment().readToken())
	}
}

func TestUnusualSettingsWork(t *testing.T) {
	r := newRig(t)
	t.Setenv("HF_ENDPOINT", r.URL+"/")
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "99999999999999999999")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1e300")
	mustGet(t, repo, r.files)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, bad := range [][2]string{
		{"HF_HUB_ETAG_TIMEOUT", "10s"}, {"HF_HUB_ETAG_TIMEOUT", "NaN"}, {"HF_HUB_DOWNLOAD_TIMEOUT", "0"},
		{"HF_ENDPOINT", "hub.invalid"}, {"HF_ENDPOINT", "ftp://me:secret@hub.invalid"}, {"HF_TOKEN", "secret\nsecret"},
	} {
		t.Run(bad[0], func(t *testing.T) {
			newRig(t)
			t.Setenv(bad[0], bad[1])
			_, err := get(t.Context(), repo)
			require.ErrorIs(t, err, ErrSetting)
			assert.ErrorContains(t, err, bad[0])
			assert.NotContains(t, err.Error(), "secret")
		})
	}
}
