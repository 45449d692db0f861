package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/ragtest/ragtest/golden"
	_ "github.com/ragtest/ragtest/golden/xlsx"
)

func Example() {
	pairs, err := golden.Load("testdata/libreoffice.xlsx")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs[1].Question, pairs[1].ExpectedAnswer)
	// Output: Which locker holds lost property? 007
}

func TestLibreOfficeWorkbookEqualsItsCSV(t *testing.T) {
	assert.Equal(t, golden.Pairs(t, "../testdata/tools/libreoffice.csv"), golden.Pairs(t, "testdata/libreoffice.xlsx"))
}

const sheet = "Sheet1"

// book saves a workbook with a header and one question, after edit has changed it.
func book(t *testing.T, edit func(*excelize.File) error) string {
	t.Helper()
	f := excelize.NewFile()
	defer f.Close()
	require.NoError(t, f.SetSheetRow(sheet, "A1", &[]string{"Question", "Answer", "Tags", "Notes"}))
	require.NoError(t, f.SetSheetRow(sheet, "A2", &[]string{"q", "a"}))
	require.NoError(t, edit(f))
	path := filepath.Join(t.TempDir(), "q.xlsx")
	require.NoError(t, f.SaveAs(path))
	return path
}

func TestExpectationsInCells(t *testing.T) {
	p := golden.Pairs(t, book(t, func(f *excelize.File) error {
		require.NoError(t, f.SetSheetRow(sheet, "E1", &[]string{"Accept", "Unanswerable", "History", "Sources", "Must contain", "Must not contain"}))
		return f.SetSheetRow(sheet, "E2", &[]any{"b|c", true, "User: Hi\r\nBot: Hello", 17, "ls -a\nC:\\temp", `["x, y"]`})
	}))[0]
	assert.Equal(t, golden.Pair{
		ID: p.ID, Question: "q", ExpectedAnswer: "a", Meta: p.Meta, Accept: []string{"b", "c"}, Unanswerable: true,
		History: []golden.Turn{{Role: "user", Content: "Hi"}, {Role: "assistant", Content: "Hello"}},
		Sources: map[string]int{"17": 1}, MustContain: []string{"ls -a", `C:\temp`}, MustNotContain: []string{"x, y"},
	}, p)
}

func TestNumbersAreReadAsShownUnlessRounded(t *testing.T) {
	for _, c := range []struct {
		value             float64
		format, want, err string
	}{
		{value: 1.1, format: "0.00", want: "1.10"},
		{value: 0.07, format: "0%", want: "7%"},
		{value: -1234.5, format: `"€"#,##0.00`, want: "-€1,234.50"},
		{value: 0.1 + 0.2, format: "0.0", want: "0.3"},
		{value: 45294, format: "d mmm yyyy", want: "3 Jan 2024"},
		{value: 45294, format: "d mmmm", want: "3 January"},
		{value: 45294, format: "mmmm yyyy", want: "January 2024"},
		{value: 45294, want: "2024-01-03"},
		{value: 0.375, format: "h AM/PM", want: "9 AM"},
		{value: 0.125, format: "0%", err: `sheet "Sheet1", row 2: expected answer: cell B2 shows "13%" but holds 0.125`},
		{value: 2.345, format: `0.0" days"`, err: `shows "2.3 days" but holds 2.345`},
	} {
		pairs, err := golden.Load(book(t, func(f *excelize.File) error {
			style := &excelize.Style{NumFmt: 14}
			if c.format != "" {
				style = &excelize.Style{CustomNumFmt: &c.format}
			}
			id, err := f.NewStyle(style)
			require.NoError(t, err)
			require.NoError(t, f.SetCellValue(sheet, "B2", c.value))
			return f.SetCellStyle(sheet, "B2", "B2", id)
		}))
		if c.err != "" {
			assert.ErrorContains(t, err, c.err)
		} else if assert.NoError(t, err) {
			assert.Equal(t, c.want, pairs[0].ExpectedAnswer)
		}
	}
}

func TestFormulasWithNoResult(t *testing.T) {
	formula := func(cell string) string {
		return book(t, func(f *excelize.File) error {
			require.NoError(t, f.SetCellValue(sheet, cell, nil))
			return f.SetCellFormula(sheet, cell, "1+1")
		})
	}
	_, err := golden.Load(formula("B2"))
	assert.ErrorContains(t, err, "cell B2 has a formula that was never calculated")
	assert.Len(t, golden.Pairs(t, formula("D2")), 1, "a column that is not needed may have one")
}

func TestMergedCellsApplyToEachRow(t *testing.T) {
	pairs := golden.Pairs(t, book(t, func(f *excelize.File) error {
		require.NoError(t, f.SetSheetRow(sheet, "A3", &[]string{"r", "b"}))
		require.NoError(t, f.SetCellValue(sheet, "C2", "loans"))
		return f.MergeCell(sheet, "C2", "C3")
	}))
	assert.Equal(t, []string{"loans"}, pairs[1].Tags)
}

func TestChoiceOfSheet(t *testing.T) {
	second := func(visible bool) string {
		return book(t, func(f *excelize.File) error {
			_, err := f.NewSheet("Draft")
			require.NoError(t, err)
			require.NoError(t, f.SetSheetRow("Draft", "C5", &[]string{"Question", "Answer"}))
			require.NoError(t, f.SetSheetRow("Draft", "C6", &[]string{"r", "b"}))
			return f.SetSheetVisible("Draft", visible)
		})
	}
	path := second(true)
	_, err := golden.Load(path)
	assert.ErrorContains(t, err, `the sheets "Sheet1", "Draft" could each hold the questions`)
	assert.Equal(t, "r", golden.Columns{Sheet: "draft"}.Pairs(t, path)[0].Question)
	assert.Equal(t, "q", golden.Pairs(t, second(false))[0].Question)
}

// rewritten is the LibreOffice workbook with some of its parts changed.
func rewritten(t testing.TB, edits map[string]func(string) string) string {
	t.Helper()
	z, err := zip.OpenReader("testdata/libreoffice.xlsx")
	require.NoError(t, err)
	defer z.Close()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, f := range z.File {
		edit := edits[filepath.Base(f.Name)]
		if edit == nil {
			require.NoError(t, w.Copy(f))
			continue
		}
		r, err := f.Open()
		require.NoError(t, err)
		data, err := io.ReadAll(r)
		require.NoError(t, err)
		part, err := w.CreateHeader(&zip.FileHeader{Name: f.Name})
		require.NoError(t, err)
		_, err = io.WriteString(part, edit(string(data)))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return save(t, b.Bytes())
}

func save(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "q.xlsx")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestDamageAndBombsAreRefused(t *testing.T) {
	type edits = map[string]func(string) string
	replace := func(old, text string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, text, 1) }
	}
	rows := func(row string, n int) func(string) string {
		return replace("</sheetData>", strings.Repeat(row, n)+"</sheetData>")
	}
	for want, e := range map[string]edits{
		"unexpected EOF":                  {"sheet1.xml": func(s string) string { return strings.Split(s, `<row r="6"`)[0] }},
		"the text of cell A4 is missing":  {"sheet1.xml": replace("<v>5</v>", "<v>999</v>")},
		`cell B6 holds the error "#REF!"`: {"sheet1.xml": replace(`t="n"><f aca="false">3*7</f><v>21`, `t="e"><v>#REF!`)},
		`"row 4" out of place`:            {"sheet1.xml": rows(`<row r="4"/>`, 1)},
		"limit of 5 million cells":        {"sheet1.xml": rows(`<row><c r="XFD1"><v>1</v></c></row>`, 400)},
		"limit on its XML":                {"styles.xml": replace("<fonts", strings.Repeat("<a/>", 6e5)+"<fonts")},
		"limit of 256 MiB of text": {
			"sharedStrings.xml": replace("Library", strings.Repeat("x", 1<<20)),
			"sheet1.xml":        rows(`<row><c t="s"><v>0</v></c></row>`, 300),
		},
	} {
		_, err := golden.Load(rewritten(t, e))
		assert.ErrorContains(t, err, want)
	}

	claiming := func(size uint64, zipped int) string {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		part, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: size})
		require.NoError(t, err)
		_, err = part.Write(make([]byte, zipped))
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return b.String()
	}
	for want, data := range map[string]string{
		"expands past the limit of 256 MiB":       claiming(1<<40, 3<<20),
		"limit of 100 MiB for a file of its size": claiming(101<<20, 1<<20),
		"limit of 32 MiB for a file of its size":  claiming(40<<20, 0),
		"is not a workbook":                       "question,answer\n",
		"has a password":                          "\xd0\xcf\x11\xe0",
	} {
		_, err := golden.Load(save(t, []byte(data)))
		assert.ErrorContains(t, err, want)
	}
}

func TestPartsMustBeIntactAndDistinct(t *testing.T) {
	data, err := os.ReadFile(rewritten(t, map[string]func(string) string{"sharedStrings.xml": strings.Clone}))
	require.NoError(t, err)
	_, err = golden.Load(save(t, bytes.Replace(data, []byte("locker"), []byte("rocker"), 1)))
	assert.ErrorIs(t, err, zip.ErrChecksum)

	_, err = golden.Load(save(t, bytes.ReplaceAll(data, []byte("docProps/app.xml"), []byte("/XL/workbook.xml"))))
	assert.ErrorContains(t, err, "two of its parts have one name")
}

func FuzzSheet(f *testing.F) {
	f.Add(`<sheetData><row r="1"><c r="A1" t="s"><v>1</v></c><c t="inlineStr"><is><t>Answer</t></is></c></row>` +
		`<row><c t="s"><v>5</v></c><c r="B2" s="2"><f>1</f><v>1.125</v></c></row><row r="4"><c t="e"><v>#N/A</v></c></row></sheetData>` +
		`<mergeCells><mergeCell ref="B2:C4"/></mergeCells>`)
	f.Fuzz(func(t *testing.T, body string) {
		edit := func(string) string { return "<worksheet>" + body + "</worksheet>" }
		pairs, err := golden.Load(rewritten(t, map[string]func(string) string{"sheet1.xml": edit}))
		if err != nil {
			require.NotContains(t, err.Error(), "runtime error")
			return
		}
		require.NotEmpty(t, pairs[0].Question)
	})
}
