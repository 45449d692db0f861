package pdftext_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/load/pdftext"
)

type words = []pdftext.Word

// set places lines one under the other. A character, or a space, is half an em wide.
func set(x, y, size float64, lines ...string) (placed words) {
	for i, line := range lines {
		for _, at := range regexp.MustCompile(`\S+`).FindAllStringIndex(line, -1) {
			offset := func(n int) float64 { return x + size/2*float64(utf8.RuneCountInString(line[:n])) }
			placed = append(placed, pdftext.Word{Text: line[at[0]:at[1]], Left: offset(at[0]), Right: offset(at[1]), Baseline: y + 1.2*size*float64(i), Size: size})
		}
	}
	return placed
}

func body(lines ...string) words { return set(72, 100, 10, lines...) }

func page(parts ...words) pdftext.Page {
	return pdftext.Page{Height: 792, Words: slices.Concat(parts...)}
}

func markdown(pages ...pdftext.Page) string {
	text, _ := pdftext.Markdown(pages)
	return strings.TrimSuffix(text, "\n")
}

func TestOnePage(t *testing.T) {
	for name, c := range map[string]struct {
		words words
		want  string
	}{
		"a gap":      {body("One is here.", "", "Two is here."), "One is here.\n\nTwo is here."},
		"an address": {body("Acme Ltd", "1 High Street", "London"), "Acme Ltd\n1 High Street\nLondon"},
		"an indent": {
			body("  The first paragraph is long and", "ends at the very end of its line.", "  The second one starts here and", "goes on."),
			"The first paragraph is long and ends at the very end of its line.\n\nThe second one starts here and goes on.",
		},
		"double spacing": {body("The fee is paid at the office of", "", "the port before the first of", "", "May."), "The fee is paid at the office of the port before the first of May."},
		"a number that wraps": {
			body("The fee for a night is set out in table", "12. It is paid on arrival."), "The fee for a night is set out in table 12. It is paid on arrival.",
		},
		"a hyphen drawn apart": {slices.Concat(body("Be sym"), set(102, 100, 10, "\u00ad"), set(72, 112, 10, "pathetic.")), "Be sympathetic."},
		"a list":               {body("•   Pay the fee", "    at once", "    ◦   in cash", "•   Leave"), "- Pay the fee at once\n   - in cash\n- Leave"},
		"no heading":           {body("# of berths: 40"), `\# of berths: 40`},
		"contents":             {body("Fees . . . . . . . .   3", "Rules . . . . . . .    12"), "Fees … 3\nRules … 12"},
		"an empty cell":        {body("Berth   Night   Week", "Buoy            500", "Quay    a|b     900"), "| Berth | Night | Week |\n| --- | --- | --- |\n| Buoy | | 500 |\n| Quay | a\\|b | 900 |"},
		"justified text": {
			body("The fee is paid at the port of", "arrival    between    midnight", "without    further    reminder"),
			"The fee is paid at the port of arrival between midnight without further reminder",
		},
		"columns drawn across": {
			body("The fee is paid at the       and the key is handed", "office of the port on the    over as soon as it has", "day when the boat comes      been paid in full."),
			"The fee is paid at the office of the port on the day when the boat comes and the key is handed over as soon as it has been paid in full.",
		},
		"the right column drawn first": {slices.Concat(set(300, 100, 10, "Right one", "is second."), set(72, 100, 10, "Left one", "is first.", "So it is.")), "Left one is first.\n\nSo it is.\n\nRight one is second."},
		"the title drawn last":         {slices.Concat(body("The fee is due today."), set(72, 60, 20, "Fees")), "# Fees\n\nThe fee is due today."},
	} {
		assert.Equal(t, c.want, markdown(page(c.words)), name)
	}
}

func TestHyphens(t *testing.T) {
	for broken, want := range map[string]string{
		"infor-|mation": "information", "consec-|tetuer": "consectetuer", "INFOR-|MATION": "INFORMATION", "soft\u00ad|ly": "softly", "high-|er": "higher",
		"well-|known": "well-known", "cost-|effective": "cost-effective", "state-of-the-|art": "state-of-the-art", "e-|mail": "e-mail", "non-|resident": "non-resident",
		"Anglo-|Saxon": "Anglo-Saxon", "COVID-|19": "COVID-19", "30-|day": "30-day", "EU-|wide": "EU-wide", "pre-|and post-war": "pre- and post-war", "fee -|paid": "fee - paid",
		"re-sign and re-|sign": "re-sign and re-sign", "mooringline and mooring-|line": "mooringline and mooringline",
	} {
		left, right, _ := strings.Cut(broken, "|")
		const start = "The office of the port has a "
		assert.Equal(t, start+want, markdown(page(body(start+left, right))), broken)
	}
	// Where no other word is broken, the hyphen was typed.
	unbroken := slices.Repeat([]string{"the office of the port is open all day"}, 40)
	assert.Contains(t, markdown(page(body(append(unbroken, "the office of the port has a ro-", "pax ferry")...))), "ro-pax")
}

func TestASentenceGoesOnPastFootnotesAndRunningLines(t *testing.T) {
	numbered := func(n int, parts ...words) pdftext.Page {
		return page(set(72, 40, 10, "Port of Ness"), slices.Concat(parts...), set(300, 760, 10, fmt.Sprint("Page ", n, " of 9")))
	}
	text, spans := pdftext.Markdown([]pdftext.Page{
		numbered(4, body("The fee for the night is set by the adminis-"), set(72, 700, 8, "1 Since 2019.")),
		numbered(5, body("tration of the port.")),
	})
	assert.Equal(t, "Port of Ness\n\nThe fee for the night is set by the administration of the port.\n\n1 Since 2019.\n", text)
	assert.Equal(t, fmt.Sprintf("[{1 %d} {2 %d} {1 %d}]", strings.Index(text, "tration"), strings.Index(text, "1 Since"), len(text)), fmt.Sprint(spans))
}

func TestLinesThatOnlyLookRunningStay(t *testing.T) {
	var pages []pdftext.Page
	for n := 1; n <= 3; n++ {
		pages = append(pages, page(body(fmt.Sprint("Invoice ", 1000+n), "", "Paid in full.", "", fmt.Sprint(7*n))))
	}
	assert.Equal(t, "Invoice 1001\n\nPaid in full.\n\n7\n\nInvoice 1002\n\nPaid in full.\n\n14\n\nInvoice 1003\n\nPaid in full.\n\n21", markdown(pages...))
}

func TestNumbersThatRiseWithThePages(t *testing.T) {
	bold := func(placed words) words {
		for i := range placed {
			placed[i].Bold = true
		}
		return placed
	}
	for name, c := range map[string]struct {
		line func(page int) words
		want string // with T for the text of a page
	}{
		"years":           {func(n int) words { return bold(set(72, 76, 10, fmt.Sprint(2021+n))) }, "2022 T 2023 T 2024 T"},
		"chapters":        {func(n int) words { return bold(set(72, 76, 10, fmt.Sprint(n))) }, "1 T 2 T 3 T"},
		"invoices":        {func(n int) words { return set(72, 40, 10, fmt.Sprint("Invoice ", 1000+n)) }, "Invoice 1001 T Invoice 1002 T Invoice 1003 T"},
		"questions":       {func(n int) words { return set(72, 40, 10, fmt.Sprint("Question ", n)) }, "Question 1 T Question 2 T Question 3 T"},
		"serial numbers":  {func(n int) words { return set(72, 760, 10, fmt.Sprint(500+n)) }, "T 501 T 502 T 503"},
		"page numbers":    {func(n int) words { return set(72, 700, 10, fmt.Sprint(n)) }, "T T T"},
		"after a cover":   {func(n int) words { return set(72, 700, 10, fmt.Sprint(n-1)) }, "T T T"},
		"called pages":    {func(n int) words { return set(72, 760, 10, fmt.Sprint("Page ", 500+n)) }, "T T T"},
		"a title's pages": {func(n int) words { return set(72, 760, 10, fmt.Sprint("Fees, page ", n)) }, "T Fees, page 1 T T"},
		"beside the page's": {
			func(n int) words { return set(72, 760, 10, fmt.Sprint(2021+n, "        ", n)) }, "T 2022 T 2023 T 2024",
		},
	} {
		const text = "The fee was paid in full."
		var pages []pdftext.Page
		for n := 1; n <= 3; n++ {
			pages = append(pages, page(c.line(n), body(text)))
		}
		assert.Equal(t, c.want, strings.NewReplacer(text, "T", "\n\n", " ").Replace(markdown(pages...)), name)
	}
}

func TestRowsWithOneCell(t *testing.T) {
	const head, start = "Day     Open   Close", "| Day | Open | Close |\n| --- | --- | --- |\n"
	padded := func(lines ...string) (placed words) {
		for i, line := range lines {
			placed = append(placed, set(72, 100+18*float64(i), 10, line)...)
		}
		return placed
	}
	for want, placed := range map[string]words{
		"| Mon | 9 | 17 |\n| Tue | | |\n| Wed | 8 | 16 |":         body(head, "Mon     9      17", "Tue", "Wed     8      16"),
		"| Mon | | |\n| Tue | | |\n| Wed | 8 | 16 |\n| Thu | | |": padded(head, "Mon", "Tue", "Wed     8      16", "Thu"),
		"| | 9 | 17 |\n| | | 18 |\n| Tue | 10 | 16 |":             body(head, "        9      17", "               18", "Tue     10     16"),
		"| Mon | 9 | |\n| | 10 | 16 |":                            body(head, "Mon     9", "        10     16"),
		"| Mon | No | Yes |\n| | | Yes |":                         padded(head, "Mon     No     Yes", "               Yes"),
		"| Mon | 9 | 17 18 |":                                     append(padded(head, "Mon     9      17"), set(147, 130, 10, "18")...),
		"| Mon | 9 | 17 |\n\nClosed.":                             body(head, "Mon     9      17", "Closed."),
		"| Mon | 9 | 17 |\n\nFees\n\n| Boat | Fee | Tax |\n| --- | --- | --- |\n| Yawl | 30 | 5 |": body(
			head, "Mon     9      17", "Fees", "Boat    Fee    Tax", "Yawl    30     5"),
	} {
		assert.Equal(t, start+want, markdown(page(placed)))
	}
}

func atFoot(lines ...string) words { return set(72, 680, 10, lines...) }

func TestATableGoesOnOverPages(t *testing.T) {
	assert.Equal(t, "| Berth | Night |\n| --- | --- |\n| Buoy | 95 |\n| Quay | 308 in May |\n| Slip | 40 |", markdown(
		page(atFoot("Berth   Night", "Buoy    95")), page(atFoot("Berth   Night", "Quay    308 in")), page(body("        May", "Slip    40"))))
}

func TestAnotherTableOnTheNextPage(t *testing.T) {
	assert.Equal(t, "| Plan | Price |\n| --- | --- |\n| Pro | 20 |\n\n| City | Tax |\n| --- | --- |\n| Oslo | 25 |",
		markdown(page(atFoot("Plan   Price", "Pro    20")), page(body("City   Tax", "Oslo   25"))), "words over numbers")
	assert.Equal(t, "| Plan | Help |\n| --- | --- |\n| Pro | Yes |\n\n| City | Land |\n| --- | --- |\n| Oslo | Norway |",
		markdown(page(body("Plan   Help", "Pro    Yes")), page(body("City   Land", "Oslo   Norway"))), "the first page had room")
}

// Whatever is taken for a table, a note or a column, each word comes out once, and on its page.
func TestNoWordIsLostOrRepeated(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		pages, pageOf := make([]pdftext.Page, 3), map[string]int{}
		for p := range pages {
			x, y := 0.0, 100.0
			for range r.IntN(60) {
				if x += float64(33 + 30*r.IntN(2)); r.IntN(3) == 0 {
					x, y = float64(63*r.IntN(2)), y+float64(12*(r.IntN(5)-1))
				}
				text := fmt.Sprintf("%c%dq%dx", "wW"[r.IntN(2)], len(pageOf), r.Int())
				pageOf[text] = p + 1
				pages[p].Words = append(pages[p].Words, pdftext.Word{
					Text: text, Left: x, Right: x + 30, Baseline: y, Size: []float64{10, 10, 10, 10, 8, 14}[r.IntN(6)],
					Bold: r.IntN(5) == 0, Mono: r.IntN(5) == 0, Turned: r.IntN(30) == 0,
				})
			}
		}
		text, spans := pdftext.Markdown(pages)
		got, start := map[string]int{}, 0
		for _, s := range spans {
			for _, word := range regexp.MustCompile(`[wW]\d+q\d+x`).FindAllString(text[start:s.End], -1) {
				require.NotContains(t, got, word, "seed %d", seed)
				got[word] = s.Page
				if before, _, _ := strings.Cut(text, word); text[strings.LastIndex(before, "\n")+1] == '|' && s.Page < pageOf[word] {
					got[word] = pageOf[word] // a row counts to the page on which it starts
				}
			}
			start = s.End
		}
		require.Equal(t, pageOf, got, "seed %d", seed)
	}
}
