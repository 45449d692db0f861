package evaltest_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
)

func TestUpdateFailedWritesOnlyWhatWouldFail(t *testing.T) {
	old := judged(t, 8, always(goodVerdict), "old")
	slightly, collapsed := allBut(1, verdictOf(9, 8, 9, false)), allBut(1, verdictOf(9, 1, 9, false))
	for _, tc := range []struct {
		name string
		now  *evaltest.Result
		want string // the note, or "" if nothing is written
	}{
		{"a fall within noise", judged(t, 8, slightly, "new"), ""},
		{"an improvement", judged(t, 8, always(verdictOf(10, 10, 10, false)), "new"), ""},
		{"a collapse", judged(t, 8, collapsed, "new"), "similarity 9 → 1"},
		{"a collapse and an added question", judged(t, 9, collapsed, "new"), "similarity 9 → 1"},
		{"an added question", judged(t, 9, slightly, "new"), "[q8]"},
		{"another judge", judged(t, 8, renamedJudge{slightly}, "new"), "fake → other"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			path := saved(t, old)
			before := contentOf(t, path)
			outcome := checkUpdating(t, "failed", tc.now, evaltest.NoRegression(path))
			require.NoError(t, outcome.Err)
			assert.Contains(t, strings.Join(outcome.Notes, "\n"), tc.want)
			assert.Equal(t, tc.want == "", before == contentOf(t, path))
			assert.NoError(t, tc.now.Check(t.Context(), evaltest.NoRegression(path)))
		})
	}

	t.Run("a file that is no baseline", func(t *testing.T) {
		path := saved(t, old)
		require.NoError(t, os.WriteFile(path, []byte(`{"mine": true}`), 0o600))
		require.Error(t, checkUpdating(t, "failed", old, evaltest.NoRegression(path)).Err)
		assert.JSONEq(t, `{"mine": true}`, contentOf(t, path))
	})

	t.Run("a strict job", func(t *testing.T) {
		path := saved(t, old)
		before := contentOf(t, path)
		t.Setenv("RAGTEST_STRICT", "1")
		t.Setenv("RAGTEST_UPDATE", "failed")
		require.ErrorContains(t, old.Check(t.Context(), evaltest.NoRegression(path)), "RAGTEST_STRICT")
		assert.Equal(t, before, contentOf(t, path))
	})
}
