package offline

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/labelled"
)

func gradeEdits(t *testing.T, name string) ([]labelled.Item, []metric.Scores) {
	t.Helper()
	items, err := labelled.Read("testdata/" + name)
	require.NoError(t, err)
	grades := make([]metric.Scores, len(items))
	for i, item := range items {
		grades[i], _ = Fitted().Grade(Examine(item.Sample()))
	}
	return items, grades
}

func TestEditsAreFlaggedRightly(t *testing.T) {
	for name, floor := range map[string]float64{"edits.txt": 0.95, "unfitted.txt": 0.95, "blind.txt": 0.79, "heldout.txt": 0.83} {
		t.Run(name, func(t *testing.T) {
			items, grades := gradeEdits(t, name)
			right, all := map[string]int{}, map[string]int{}
			for i, item := range items {
				for _, kind := range []string{item.Kind, "all"} {
					all[kind]++
					if (grades[i][metric.HallucinationRate] == 1) == (item.Labels.Faithfulness < labelled.Good) {
						right[kind]++
					}
				}
			}
			t.Logf("right %v\nof    %v", right, all)
			assert.GreaterOrEqual(t, share(right["all"], all["all"]), floor)
		})
	}
}

func TestVersionFollowsTheConstants(t *testing.T) {
	lists := []string{"same: big large"}
	other := Fitted()
	other.Relevance[1] += 0.01
	assert.NotEqual(t, Fitted().version(lists), other.version(lists))
	assert.NotEqual(t, Fitted().version(lists), Fitted().version([]string{"same: big huge"}))
}

// Baselines trust that one version always gives the same scores, on any processor.
func TestVersionCoversTheScores(t *testing.T) {
	_, grades := gradeEdits(t, "edits.txt")
	sum := crc32.NewIEEE()
	for _, g := range grades {
		fmt.Fprintln(sum, g[metric.ContextRelevance], g[metric.AnswerSimilarity], g[metric.Faithfulness], g[metric.HallucinationRate] == 1)
	}
	assert.Equal(t, "v3-000da3 scores 0d5fee4c", fmt.Sprintf("%s scores %08x", Version(), sum.Sum32()),
		"if the scores changed and the version did not, raise the constant rulesVersion")
}
