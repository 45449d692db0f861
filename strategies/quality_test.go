package strategies_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/strategies"
)

// medley joins a paragraph from each article with spaces, so that only the
// change of topic marks a seam. It returns the offset of each seam.
func medley(articles []string, paragraph int) (text string, seams map[int]bool) {
	seams = map[int]bool{}
	for _, article := range articles {
		paragraphs := strings.Split(strings.TrimSpace(article), "\n\n")
		seams[len(text)] = true
		text += strings.Join(strings.Fields(paragraphs[len(paragraphs)-1-paragraph]), " ") + " "
	}
	delete(seams, 0)
	return text, seams
}

func TestSemanticFindsSeamsBetweenArticles(t *testing.T) {
	for _, set := range []string{"xquad-en", "xquad-de", "xquad-zh"} {
		articles := corpus(t, set)
		score := func(c strategies.Chunker) (recall, precision float64) {
			var hits, cuts, total float64
			for paragraph := range 5 {
				text, seams := medley(articles, paragraph)
				for _, chunk := range chunk(t, c, text)[1:] {
					if cuts++; seams[chunk.Start] {
						hits++
					}
				}
				total += float64(len(seams))
			}
			t.Logf("%s %-19T cuts at %2.0f%% of %.0f seams; %2.0f%% of its cuts are at one", set, c, 100*hits/total, total, 100*hits/cuts)
			return hits / total, hits / cuts
		}
		recall, precision := score(strategies.Semantic{Size: 1500})
		chanceRecall, chancePrecision := score(strategies.Sentence{Size: 1500})
		assert.Greater(t, recall, max(0.6, 3*chanceRecall), set)
		assert.Greater(t, precision, max(0.6, 2*chancePrecision), set)
	}
}
