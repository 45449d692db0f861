package entail

import (
	"embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/ragtest/ragtest/internal/score/offline"
)

// Weights are the fitted constants: for each logistic model, an intercept and then one
// weight for each feature. A positive logit is good, or for Talk is small talk.
type Weights struct {
	Claim             []float64 // of one claim
	ClaimWithExpected []float64 // the same, where the context gives the expected answer
	Answer            []float64 // of all claims together
	Similarity        []float64
	Relevance         []float64
	Talk              []float64
}

var wordWeights = offline.Fitted()

//go:embed weights/*.json
var weightFiles embed.FS

// WeightsFile is where the fit writes its weights, in this package's folder.
func WeightsFile(multilingual bool) string {
	if multilingual {
		return "weights/multilingual.json"
	}
	return "weights/english.json"
}

var fitted = map[bool]func() Weights{
	false: sync.OnceValue(func() Weights { return readWeights(false) }),
	true:  sync.OnceValue(func() Weights { return readWeights(true) }),
}

// Fitted returns the weights that ./fit gave. They must not be changed.
func Fitted(multilingual bool) Weights { return fitted[multilingual]() }

func readWeights(multilingual bool) (w Weights) {
	data, err := weightFiles.ReadFile(WeightsFile(multilingual))
	if err == nil {
		err = json.Unmarshal(data, &w)
	}
	if err != nil {
		panic(err) // the file is part of the program
	}
	return w
}

// rulesVersion counts the released changes to anything that scores and is not in the
// checksum. TestVersionCoversTheScores, in evaltest/neural, fails when one is due.
const rulesVersion = 1

// Version changes whenever the scores could. models names the models and their revisions.
func (w Weights) Version(models ...string) string {
	sum := crc32.NewIEEE()
	fmt.Fprint(sum, w, offline.Version(), models)
	return fmt.Sprintf("v%d-%06x", rulesVersion, sum.Sum32()>>8)
}
