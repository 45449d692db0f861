package syntax_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

func texts(row syntax.Row) (out []string) {
	for _, cell := range row.Cells {
		out = append(out, cell.Text)
	}
	return out
}

func TestCSV(t *testing.T) {
	for text, want := range map[string]string{
		"a,\"b\n\"\"c\"\"\"\n\nd,": `1["a" "b\n\"c\""] 3[""] 4["d" ""]`,
		`12" pipe, "a,b" ,"x" y`:   `1["12\" pipe" "a,b" "\"x\" y"]`,
		"\"open\nb\n":              `1! 2["b"]`,
		"\"say \"hi\" now\",x\nb":  `1! 2["b"]`,
	} {
		var got []string
		for row := range syntax.CSV(text, ',') {
			if row.Err != nil {
				got = append(got, fmt.Sprintf("%d!", row.Line))
			} else {
				got = append(got, fmt.Sprintf("%d%q", row.Line, texts(row)))
			}
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

// Whatever encoding/csv reads strictly, we read the same, on the same lines.
func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\n\"\"c\"\"\"\n\nd,")
	f.Add("\"a\" b,12\"\n\"")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "")
		lines := strings.Split(text, "\n")
		r := csv.NewReader(strings.NewReader(text))
		r.FieldsPerRecord = -1
		strict := true
		for row := range syntax.CSV(text, ',') {
			if !strict || lines[row.Line-1] == "" {
				continue
			}
			want, err := r.Read()
			if strict = err == nil && len(want) <= syntax.MaxCSVColumns; strict {
				line, _ := r.FieldPos(0)
				require.Equal(t, line, int(row.Line))
				require.True(t, slices.Equal(want, texts(row)), "%q, not %q", texts(row), want)
			}
		}
	})
}
