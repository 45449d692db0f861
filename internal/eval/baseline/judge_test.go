package baseline

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/eval/run"
)

func TestHasEarlierJudge(t *testing.T) {
	for _, c := range []struct {
		was, now string
		want     bool
	}{
		{"offline/v2-cea64a", "offline/v3-abcdef", true},
		{"offline/v9-cea64a", "offline/v10-abcdef", true},
		{"neural/v1-abcdef", "neural/v1-123456", true},
		{"neural-multilingual/v1-abcdef", "neural-multilingual/v2-123456", true},
		{"panel(llm/a, neural/v1-abcdef, offline/v2-cea64a)", "panel(llm/a, neural/v1-abcdef, offline/v3-abcdef)", true},
		{"panel(panel(offline/v2-cea64a))", "panel(panel(offline/v3-abcdef))", true},
		{"offline/v3-abcdef", "offline/v3-abcdef", false},
		{"offline/v4-abcdef", "offline/v3-abcdef", false},
		{"offline/v2-cea64a", "neural/v3-abcdef", false},
		{"neural/v1-abcdef", "neural-multilingual/v2-abcdef", false},
		{"offline/v2-cea64a", "panel(offline/v3-abcdef)", false},
		{"panel(llm/a, offline/v2-cea64a)", "panel(llm/b, offline/v3-abcdef)", false},
		{"panel(neural/v2-abcdef, offline/v2-cea64a)", "panel(neural/v1-abcdef, offline/v3-abcdef)", false},
		{"my-offline/v2-cea64a", "my-offline/v3-abcdef", false},
		{"mine/v1-abcdef", "mine/v2-abcdef", false},
		{"", "offline/v3-abcdef", false},
	} {
		ref := (&Baseline{Judge: c.was}).Reference("")
		assert.Equal(t, c.want, ref.HasEarlierJudge(&run.Result{JudgeID: c.now}), "%s, then %s", c.was, c.now)
	}
}
