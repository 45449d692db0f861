package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

func TestACitationKeepsItsPlaceAfterAKeyIsMasked(t *testing.T) {
	const key = "sk-made-up-7Hq2Lx9Vb4Nc8Zr1Tm6Kd3"
	safetext.Hide(key)
	plan, err := run.Suite{Pairs: []golden.Pair{{ID: "key", Question: "Which key?", MustContain: []string{"Use"}}}}.Plan()
	require.NoError(t, err)
	q := &run.Question{Answer: rag.Answer{Text: "Use 🔑 " + key + " today [1].", Contexts: []strategies.Chunk{{Text: "Keys."}}}}
	a := safetext.MaskFields(Answer{Text: q.Answer.Text, Citations: citationsOf(plan, q)})
	require.Len(t, a.Citations, 1)
	assert.Equal(t, "[1]", a.Text[a.Citations[0].Start:a.Citations[0].End])
	units := a.citationsInUnits()[0]
	assert.Equal(t, "[1]", slice(t, []excerpt{{Text: a.Text}}, extent{0, units.Start, units.End}))
}
