package offline

import (
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Weights are the fitted constants: for each model, an intercept and then one
// weight for each feature.
type Weights struct {
	Support    [supportFeatures + 1]float64
	Similarity [similarityFeatures + 1]float64
	Relevance  [relevanceFeatures + 1]float64
}

// Fitted returns the weights that ./fit prints.
func Fitted() Weights {
	return Weights{
		Support:    [supportFeatures + 1]float64{2.65, -3.1, -2.14, -1.28},
		Similarity: [similarityFeatures + 1]float64{-0.25, 1.93, 2, -0.86, 1.39, -0.74},
		Relevance:  [relevanceFeatures + 1]float64{-2.66, 1.11, 0.49, 0.59, 0.95, 1.19},
	}
}

// rulesVersion counts the released changes to anything that scores and is not in the
// checksum. TestVersionCoversTheScores fails when one is due.
const rulesVersion = 3

// Version changes whenever the scores could.
var Version = sync.OnceValue(func() string { return Fitted().version(append(words.Lists(), answer.Lists()...)) })

func (w Weights) version(lists []string) string {
	sum := crc32.NewIEEE()
	fmt.Fprint(sum, w, lists)
	return fmt.Sprintf("v%d-%06x", rulesVersion, sum.Sum32()>>8)
}
