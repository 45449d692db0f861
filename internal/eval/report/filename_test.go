package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFileStemsAreLegalAndDistinct(t *testing.T) {
	long := strings.Repeat("x", 500)
	stems := []string{FileStem([]string{"a"}, "one"), FileStem([]string{"a"}, "two")}
	for _, parts := range [][]string{
		{"Test/a"}, {"Test_a"}, {"Test/A"}, {"Test", "a"}, {`Test<>:"\|?*a`}, {"../../a"}, {"con"}, {"aux.txt"},
		{"検索"}, {"回答"}, {""}, {long + "1"}, {long + "2"}, {long, long, long, long},
	} {
		stems = append(stems, FileStem(parts))
	}
	seen := map[string]bool{}
	for _, stem := range stems {
		assert.Regexp(t, `^(\w+-)*[0-9a-f]{12}$`, stem)
		assert.Less(t, len(stem), 200)
		assert.False(t, seen[strings.ToLower(stem)], stem)
		seen[strings.ToLower(stem)] = true
	}
}
