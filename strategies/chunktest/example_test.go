package chunktest_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

func ExampleCheck() {
	ctx := context.Background()

	bySentence := strategies.FromSplitter(func(text string) ([]string, error) {
		return strings.Split(text, ". "), nil
	})
	err := chunktest.Check(ctx, bySentence, chunktest.Config{Size: 100})

	for _, violation := range strings.Split(err.Error(), "\n")[:2] {
		fmt.Println(violation)
	}
	// Output:
	// text "one over the size": over size: chunk 0 measures 101, and Size is 100: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"…
	// text "prose": text lost: byte 18 begins ". ", which is in no chunk; also byte 22, 55, 86, 106, 110, 143, 174, 178, 198, 202, 235, 282, 286, 319
}
