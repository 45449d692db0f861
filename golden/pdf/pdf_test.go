package pdf

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/strategies"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

var handbooks = golden.Corpus{Exclude: []string{"*-password.pdf", "*.md", "tools"}}

func TestHandbookFromEachWriter(t *testing.T) {
	docs := handbooks.Docs(t, "testdata")
	require.Len(t, docs, 3)
	for _, doc := range docs {
		assert.Equal(t, string(fixture(t, doc.ID+".md")), doc.Text, doc.ID)
		assert.Equal(t, "Harbour Handbook", doc.Meta["title"], doc.ID)
	}
	for text, page := range map[string]int{"# Moorings": 1, "proof of insurance": 2, "Boats under five": 1, "## Weather": 2, "| Buoy": 3} {
		assert.Equal(t, page, docfile.PageAt(docs[0].Text, docs[0].Meta, strings.Index(docs[0].Text, text)), text)
	}
}

func TestDiagnosisNamesThePage(t *testing.T) {
	const quote = "| Buoy | 95 | Nothing |"
	docs := handbooks.Docs(t, "testdata")
	pdf, docx := docs[0], docs[1]
	for _, c := range []struct {
		doc             strategies.Document
		retrieved, want string
	}{
		{pdf, quote, "evidence retrieved (typst.pdf, page 3), so look at the step that writes the answer"},
		{pdf, "# Moorings", `evidence not retrieved: "` + quote + `" (typst.pdf, page 3)`},
		{pdf, "old customs house |\n| Buoy | 95", `evidence cut by a chunk boundary: "| Buoy | 95" ✂ "| Nothing |" (typst.pdf, page 3)`},
		{docx, "# Moorings", `evidence not retrieved: "` + quote + `"`},
	} {
		suite := evaltest.Suite{
			Docs: []strategies.Document{c.doc}, Judge: judge.Offline{},
			Pairs: []golden.Pair{{ID: "buoy", Question: "What does a buoy cost?", ExpectedAnswer: "95", Evidence: []golden.Evidence{{Text: quote}}}},
		}
		result, err := suite.Evaluate(t.Context(), evaltest.SystemFunc(func(context.Context, string) (string, []string, error) {
			return "95", []string{c.retrieved}, nil
		}))
		require.NoError(t, err)
		assert.Equal(t, c.want, result.Questions[0].Diagnosis.Detail)
	}
}

func TestText(t *testing.T) {
	text := lines(700, "The fee is 308 crowns.")
	for name, c := range map[string]struct {
		data          []byte
		want, warning string
	}{
		"only an owner password": {data: fixture(t, "owner-password.pdf"), want: "The gate code is 4417.\n"},
		"padded at its end":      {data: append(build("", text), make([]byte, 5000)...), want: "The fee is 308 crowns.\n"},
		"a ligature":             {data: build("", lines(700, `The of\256ce`)), want: "The office\n"},
		"hyphens": {
			data: build("", lines(700, "Here is some infor-", "mation on a well-", "known port.")),
			want: "Here is some information on a well-known port.\n",
		},
		"a bold heading":  {data: build("", "BT /B 12 Tf 72 714 Td (Fees) Tj ET\n"+text), want: "# Fees\n\nThe fee is 308 crowns.\n"},
		"a bold start":    {data: build("", "BT /B 12 Tf 72 730 Td (Fees ) Tj /F 12 Tf (are due) Tj ET\n"+text), want: "Fees are due\n\nThe fee is 308 crowns.\n"},
		"set on its side": {data: build("", "0 1 -1 0 612 0 cm\n"+lines(500, "The fee is", "due today.")), want: "The fee is due today.\n"},
		"a watermark": {
			data: build("", lines(700, "The fee is")+"BT /F 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n"+lines(686, "due today.")),
			want: "The fee is due today.\n\nDRAFT\n",
		},
		"the Symbol font": {
			data: build("", `BT /F 12 Tf 72 700 Td (50 ) Tj /S 12 Tf (m) Tj /F 12 Tf (g of I) Tj /S 12 Tf (k) Tj /F 12 Tf (B if 5) Tj /S 12 Tf (\263) Tj /F 12 Tf (4) Tj ET`),
			want: "50 μg of IκB if 5≥4\n",
		},
		"an unknown sign": {
			data: build("", `BT /F 12 Tf 72 700 Td (From 5) Tj /S 12 Tf (\346) Tj /F 12 Tf (18) Tj ET`), want: "From 5\ufffd18\n", warning: "no Unicode map",
		},
		"subscripts": {
			data: build("", "BT /F 12 Tf 72 700 Td (So 101) Tj /F 8 Tf -2 Ts (2) Tj /F 12 Tf 0 Ts (5 and H) Tj /F 8 Tf -2 Ts (2) Tj /F 12 Tf 0 Ts (O) Tj ET"),
			want: "So 101_2 5 and H2O\n",
		},
		"struck text":       {data: build("", lines(700, "Pay $60$50 now")+"96 703.5 m 116 703.5 l S"), want: "Pay $50 now\n"},
		"struck with a bar": {data: build("", lines(700, "Pay $60$50 now")+"72 703 44 .6 re f"), want: "$50 now\n"},
		"struck twice, one over the other": {
			data: build("", lines(700, "Pay $60 $50", "Pay $70 $40")+"96 703.5 m 116 703.5 l S 96 689.5 m 116 689.5 l S"), want: "Pay $50\nPay $40\n",
		},
		"underlined text":          {data: build("", lines(700, "Pay $60 now")+"96 699 m 116 699 l S"), want: "Pay $60 now\n"},
		"a line across a page":     {data: build("", lines(700, "Pay $60 now")+"72 703.5 m 500 703.5 l S"), want: "Pay $60 now\n"},
		"a scan with a text layer": {data: build("", scan+"3 Tr\n"+lines(700, strings.Repeat("word ", 21)+"end")), want: strings.Repeat("word ", 21) + "end\n"},
		"partly scanned":           {data: build("", scan, text, scan, scan), want: "The fee is 308 crowns.\n", warning: "little or no text on pages 1, 3-4;"},
		"a scan with a stamp":      {data: build("", scan+lines(20, "Scanned by Acme")), want: "Scanned by Acme\n", warning: "little or no text on page 1;"},
		"partly blank":             {data: build("", text, ""), want: "The fee is 308 crowns.\n", warning: "nothing on page 2"},
		"partly garbled":           {data: build("", text, garbled), want: "The fee is 308 crowns.\n", warning: "no Unicode map on page 2"},
		"a form":                   {data: build("/AcroForm << /Fields [] >>", text), want: "The fee is 308 crowns.\n", warning: "is a form"},
	} {
		t.Run(name, func(t *testing.T) {
			content, err := defaultLimits.read(c.data)
			require.NoError(t, err)
			assert.Equal(t, c.want, content.Text)
			if c.warning == "" {
				assert.Empty(t, content.Warnings)
			} else if assert.Len(t, content.Warnings, 1) {
				assert.Contains(t, content.Warnings[0], c.warning)
			}
		})
	}
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	sound := fixture(t, "writer.pdf")
	files := map[string][]byte{
		"is locked with a password":      fixture(t, "user-password.pdf"),
		"has images but no text":         build("", scan, scan),
		"has no text":                    build("", ""),
		"has text that cannot be read":   build("", garbled),
		"is damaged: it is cut short":    sound[:len(sound)/2],
		"is damaged\n":                   []byte("%PDF-1.7\nnothing\n%%EOF"),
		"is damaged (at page 2)":         []byte(strings.Replace(string(build("", lines(700, "One"))), "/Count 1 /Kids [4 0 R ]", "/Count 2 /Kids [4 0 R ]", 1)),
		"has no text but page numbers":   build("", lines(760, "1")+lines(20, "1"), lines(760, "2")+lines(20, "2")),
		"is not a PDF":                   []byte("<html>Sign in</html>"),
		"is empty":                       nil,
		"is a Git LFS pointer":           []byte("version https://git-lfs.github.com/spec/v1\n"),
		"has 5001 pages, more than the ": build("", make([]string, 5001)...),
	}
	dir := t.TempDir()
	var wants []string
	for cause, data := range files {
		name := fmt.Sprintf("%d.PDF", len(wants))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		wants = append(wants, name+": "+cause)
	}
	_, err := golden.LoadDocs(dir)
	for _, want := range wants {
		assert.ErrorContains(t, err, want)
	}
}

func TestLimitsOnText(t *testing.T) {
	data := build("", lines(700, "0123456789"), lines(700, "0123456789"))
	l := defaultLimits
	l.chars = 20
	_, err := l.read(data)
	require.NoError(t, err)
	l.chars = 19
	_, err = l.read(data)
	assert.ErrorContains(t, err, "19 in all (at page 2)")
	l.pageChars = 9
	_, err = l.read(data)
	assert.ErrorContains(t, err, "limit of 9 characters on a page")
}

func TestASlowFileIsStoppedAndHarmsNoOther(t *testing.T) {
	slow, sound := build("", strings.Repeat(lines(700, "x"), 100_000)), fixture(t, "writer.pdf")
	want, err := defaultLimits.read(sound)
	require.NoError(t, err)
	perPage, perFile := defaultLimits, defaultLimits
	perPage.pageTime, perFile.fileTime = 20*time.Millisecond, 20*time.Millisecond
	var loads sync.WaitGroup
	for what, l := range map[string]limits{"a page": perPage, "a file": perFile} {
		loads.Go(func() {
			_, err := l.read(slow)
			assert.ErrorContains(t, err, "takes longer than the limit of 20ms for "+what)
			got, err := defaultLimits.read(sound)
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		})
		loads.Go(func() {
			got, err := defaultLimits.read(sound)
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
	loads.Wait()
}

func TestStartsWithoutACacheThatFails(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "cache")
	for _, dir := range []string{filepath.Join("testdata", "writer.pdf", "cannot be made"), damaged} {
		_, err := withCache(dir, func(cache wazero.CompilationCache) (pdfium.Pool, error) {
			if cache != nil {
				return nil, os.ErrInvalid
			}
			return engine()
		})
		assert.NoError(t, err, dir)
	}
	assert.NoDirExists(t, damaged)
}

func TestCacheFolder(t *testing.T) {
	if _, err := os.UserCacheDir(); err != nil {
		t.Skip(err)
	}
	assert.Regexp(t, `ragtest.pdfium.v1\.\d+\.\d+$`, cacheDir())
	t.Setenv("RAGTEST_CACHE", "off")
	assert.Empty(t, cacheDir())
}

func TestNoOtherPackageLinksPDFium(t *testing.T) {
	testkit.SkipUnderRace(t)
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{.Deps}}`, "../...", "../../evaltest/...", "../../strategies/...").Output()
	require.NoError(t, err)
	var linking []string
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, "wazero") || strings.Contains(line, "go-pdfium") {
			linking = append(linking, strings.Fields(line)[0])
		}
	}
	assert.Equal(t, []string{"github.com/ragtest/ragtest/golden/pdf"}, linking)
}

func TestPublicDocuments(t *testing.T) {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	docs := golden.Docs(t, testkit.Data(t, "documents", "files"))
	require.Len(t, docs, 8)
	for _, doc := range docs {
		reference, err := os.ReadFile(testkit.Data(t, "documents", "text", doc.ID+".txt"))
		require.NoError(t, err)
		want, got := words(string(reference)), words(doc.Text)
		var missing []string
		for _, word := range want {
			if i := slices.Index(got, word); i >= 0 {
				got = slices.Delete(got, i, i+1)
			} else {
				missing = append(missing, word)
			}
		}
		t.Logf("%s: %d of %d words; missing %q", doc.ID, len(want)-len(missing), len(want), missing)
		assert.LessOrEqual(t, float64(len(missing)), 0.05*float64(len(want)), doc.ID)
	}
	_, err := golden.LoadDocs(testkit.Data(t, "documents", "unreadable"))
	assert.ErrorContains(t, err, "imagemagick-lzw.pdf: has images but no text")
	assert.ErrorContains(t, err, "libreoffice-writer-password.pdf: is locked")
}

func BenchmarkRead(b *testing.B) {
	page := lines(720, slices.Repeat([]string{"the harbour office is open from six in the morning until the last ferry"}, 45)...)
	for _, pages := range []int{10, 100} {
		data := build("", slices.Repeat([]string{page}, pages)...)
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			_, err := engine()
			require.NoError(b, err)
			for b.Loop() {
				_, err := defaultLimits.read(data)
				require.NoError(b, err)
			}
		})
	}
}
