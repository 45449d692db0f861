// Package regression holds a splitter of your own to a baseline of scores and
// a snapshot of its chunks. Change maxBytes to see both fail:
//
//	go test ./examples/regression
//
// To accept the change:
//
//	RAGTEST_UPDATE=1 go test -v ./examples/regression
package regression

import "strings"

const maxBytes = 500

// Split gives each paragraph a chunk, and breaks a long one between words.
func Split(text string) ([]string, error) {
	var chunks []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for len(paragraph) > maxBytes {
			cut := strings.LastIndexAny(paragraph[:maxBytes], " \n")
			if cut <= 0 {
				break
			}
			chunks, paragraph = append(chunks, paragraph[:cut]), paragraph[cut+1:]
		}
		chunks = append(chunks, paragraph)
	}
	return chunks, nil
}
