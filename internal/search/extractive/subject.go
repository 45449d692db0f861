package extractive

import (
	"strings"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

// subjectFade is how much of a subject lasts into the next sentence, short of a heading.
const subjectFade = 0.8

// subjectShares says for each line of each passage how far it is about the
// earlier turns' terms, from 0 to 1 for the line that is most so.
func subjectShares(added []conversation.Term, passages []strategies.Chunk) [][]float32 {
	asked := make([]terms.QuestionTerm, len(added))
	for t := range added {
		asked[t].Term = added[t].Term
	}
	read, weights := readAll(asked, passages)
	for t := range weights {
		weights[t] *= added[t].Weight
	}
	shares := make([][]float32, len(read))
	var most float32
	for i, lines := range read {
		var share float32
		for _, l := range lines {
			if strings.HasPrefix(l.Of(passages[i].Text), "#") {
				share = 0
			}
			share = max(subjectFade*share, l.implied.weightBeyond(nil, weights))
			shares[i], most = append(shares[i], share), max(most, share)
		}
	}
	if most == 0 {
		return nil
	}
	for _, passage := range shares {
		for j := range passage {
			passage[j] /= most
		}
	}
	return shares
}
