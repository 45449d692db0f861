package golden_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/ragtest/ragtest/golden"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func encoder(e encoding.Encoding) func(string) string {
	return func(s string) string { return must(e.NewEncoder().String(s)) }
}

var encodings = map[string]func(string) string{
	"UTF-8":           encoder(unicode.UTF8),
	"UTF-8 BOM":       encoder(unicode.UTF8BOM),
	"UTF-16LE":        encoder(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16BE":        encoder(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"UTF-16LE no BOM": encoder(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
	"Windows-1252":    encoder(charmap.Windows1252),
}

// savedRow is a pair in our own format.
type savedRow struct {
	ID       string            `json:"id" yaml:"id"`
	Question string            `json:"question" yaml:"question"`
	Answer   string            `json:"expected_answer" yaml:"expected_answer"`
	Evidence []golden.Evidence `json:"evidence" yaml:"evidence"`
	Tags     []string          `json:"tags" yaml:"tags"`
	Owner    string            `json:"owner" yaml:"owner"`
}

func table(sep rune) func([]savedRow) string {
	return func(rows []savedRow) string {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma = sep
		records := [][]string{{"Help desk, 2026"}, {}, {"ID", "Question", "Expected Answer", "Evidence", "Tags", "owner"}}
		for _, r := range rows {
			records = append(records, []string{r.ID, r.Question, r.Answer, string(must(json.Marshal(r.Evidence))), strings.Join(r.Tags, ","), r.Owner})
		}
		must(0, w.WriteAll(records))
		return b.String()
	}
}

var formats = map[string]func([]savedRow) string{
	"q.json": func(rows []savedRow) string { return string(must(json.MarshalIndent(rows, "", "\t"))) },
	"q.yaml": func(rows []savedRow) string { return string(must(yaml.Marshal(rows))) },
	"q.jsonl": func(rows []savedRow) string {
		var b strings.Builder
		for _, r := range rows {
			must(0, json.NewEncoder(&b).Encode(r))
		}
		return b.String()
	},
	"q.csv":         table(','),
	"semicolon.csv": table(';'),
	"q.tsv":         table('\t'),
}

func TestRandomSetsSurviveEveryFormatAndEncoding(t *testing.T) {
	words := strings.Split("1.10¦007¦no¦null¦~¦café¦€3¦“so”¦it's¦\"¦\"\"¦,¦;¦\t¦\n¦\n\n¦|¦#4¦: ¦- ¦[¦['x']¦{}¦\\¦\\n¦*a¦question¦=1+1¦{{x}}", "¦")
	rng := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		for {
			var parts []string
			for range 1 + rng.IntN(5) {
				parts = append(parts, words[rng.IntN(len(words))])
			}
			if s := strings.TrimSpace(strings.Join(parts, " ")); s != "" {
				return s
			}
		}
	}
	for name, format := range formats {
		for encodingName, encode := range encodings {
			for _, end := range []string{"\n", "\r\n"} {
				var rows []savedRow
				var want []golden.Pair
				for i := range 30 {
					r := savedRow{fmt.Sprintf("%03d", i), text(), text(), nil, []string{"a", "007"}, text()}
					for range 1 + rng.IntN(2) {
						r.Evidence = append(r.Evidence, golden.Evidence{Doc: "a.md", Text: text() + " ", Start: new(rng.IntN(99))})
					}
					rows = append(rows, r)
					want = append(want, golden.Pair{
						ID: r.ID, Question: r.Question, ExpectedAnswer: r.Answer, Evidence: r.Evidence, Tags: r.Tags,
						Meta: map[string]string{"owner": r.Owner},
					})
				}
				path := write(t, name, encode(strings.ReplaceAll(format(rows), "\n", end)))
				require.Equal(t, want, golden.Pairs(t, path), "%s, %s, %q", name, encodingName, end)
			}
		}
	}
}

// BenchmarkLoad shows linear time as equal ns/pair at both sizes.
func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"q.jsonl", "q.csv", "q.yaml"} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", name[2:], n), func(b *testing.B) {
				rows := make([]savedRow, n)
				for i := range rows {
					rows[i] = savedRow{
						Question: fmt.Sprintf("How long may a reader keep item %d before a fine is due?", i),
						Answer:   "Three weeks, or six if it is \"renewed\" once.",
						Evidence: []golden.Evidence{{Doc: "loans.md", Text: strings.Repeat("Items go out for three weeks. ", 5)}},
						Tags:     []string{"loans", "fees"}, Owner: "front desk",
					}
				}
				content := formats[name](rows)
				path := write(b, name, content)
				b.SetBytes(int64(len(content)))
				b.ReportAllocs()
				for b.Loop() {
					require.Len(b, golden.Pairs(b, path), n)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/pair")
			})
		}
	}
}
