package docx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/docx"
)

func zipped(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for name, content := range parts {
		header := &zip.FileHeader{Name: name}
		if len(content) > 1<<20 { // deflating the others would only slow the fuzzer
			header.Method = zip.Deflate
		}
		w, err := z.CreateHeader(header)
		require.NoError(t, err)
		_, err = w.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, z.Close())
	return out.Bytes()
}

const styles = `<styles>
<style styleId="berschrift1"><name val="heading 1"/></style>
<style styleId="Mine"><basedOn val="berschrift1"/></style>
<style styleId="Contents"><basedOn val="berschrift1"/><pPr><outlineLvl val="9"/></pPr></style>
<style styleId="Clause"><pPr><outlineLvl val="1"/><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Loop"><basedOn val="Loop"/></style>
<style styleId="Greek"><rPr><rFonts ascii="Symbol" hAnsi="Symbol"/></rPr></style>
<style styleId="Index"><rPr><vertAlign val="subscript"/></rPr></style>
<style styleId="Secret"><rPr><vanish/></rPr></style>
<style styleId="Steps"><pPr><numPr><numId val="1"/></numPr></pPr></style>
</styles>`

const numbering = `<numbering>
<abstractNum abstractNumId="0">
 <lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
 <lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><pStyle val="Clause"/><lvlText val="%1(%2)"/></lvl>
 <lvl ilvl="2"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%3)"/></lvl>
</abstractNum>
<abstractNum abstractNumId="1"><lvl ilvl="0"><numFmt val="bullet"/><lvlText val="&#xF0B7;"/></lvl></abstractNum>
<abstractNum abstractNumId="2"><numStyleLink val="Steps"/></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
<num numId="3"><abstractNumId val="1"/></num>
<num numId="4"><abstractNumId val="2"/></num>
</numbering>`

func parts(body string) map[string]string {
	return map[string]string{
		"word/document.xml": "<document><body>" + body + "</body></document>", "word/styles.xml": styles, "word/numbering.xml": numbering,
		"word/footnotes.xml": `<footnotes><footnote id="7">` + p("Foot") + p("note.") + `</footnote></footnotes>`,
		"word/endnotes.xml":  `<endnotes><endnote id="7">` + p("End.") + `</endnote></endnotes>`,
	}
}

func r(text string) string { return "<r><t>" + text + "</t></r>" }
func p(text string) string { return "<p>" + r(text) + "</p>" }
func with(properties, text string) string {
	return "<p><pPr>" + properties + "</pPr>" + r(text) + "</p>"
}
func styled(id, text string) string { return with(`<pStyle val="`+id+`"/>`, text) }
func marked(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}
func field(part string) string { return `<r><fldChar fldCharType="` + part + `"/></r>` }
func tc(properties, content string) string {
	return "<tc><tcPr>" + properties + "</tcPr>" + content + "</tc>"
}
func tbl(rows ...string) string { return "<tbl><tr>" + strings.Join(rows, "</tr><tr>") + "</tr></tbl>" }

func item(list, level int, text string) string {
	return with(fmt.Sprintf(`<numPr><ilvl val="%d"/><numId val="%d"/></numPr>`, level, list), text)
}

func cells(texts ...string) (row string) {
	for _, text := range texts {
		row += tc("", p(text))
	}
	return row
}

const (
	footnote = `<r><footnoteReference id="7"/></r>`
	textBox  = `<txbxContent><p><r><t>Box</t></r></p></txbxContent>`
	image    = `<p><r><drawing><pic><blip/></pic></drawing></r></p>`
)

var cases = map[string]struct{ body, want string }{
	"headings": {
		styled("berschrift1", "A") + styled("Mine", "B") + styled("Contents", "C") + styled("Heading3", "D") + with(`<outlineLvl val="7"/>`, "E") + styled("Loop", "# F"),
		"# A\n\n# B\n\nC\n\n### D\n\n###### E\n\n\\# F",
	},
	"numbering": {
		item(1, 0, "A") + item(1, 1, "B") + item(1, 2, "C") + item(1, 1, "D") + p("Text") + item(1, 0, "E") + item(1, 1, "F") + item(2, 0, "G") + item(2, 0, "H") + item(3, 0, "I") + item(0, 0, "J"),
		"1. A\n   1(a) B\n      IV) C\n   1(b) D\n\nText\n\n2. E\n   2(a) F\n1. G\n2. H\n- I\n\nJ",
	},
	"symbol fonts": {
		"<p>" + r("50 ") + marked(`<rFonts ascii="Symbol"/>`, "m") + r("g ") + marked(`<rStyle val="Greek"/>`, "³ 5 W &#xF061;") +
			marked(`<rStyle val="Greek"/><rFonts ascii="Arial"/>`, " m") + marked(`<rFonts cs="Symbol" hAnsi="Symbol"/>`, "m ") +
			marked(`<rFonts ascii="Wingdings" hAnsi="Wingdings"/>`, "ü") + `<r><sym font="Symbol" char="F071"/></r></p>` + styled("Greek", "abg"),
		"50 μg ≥ 5 Ω α mm ✓θ\n\nαβγ",
	},
	"subscripts and superscripts": {
		"<p>" + r("101") + marked(`<vertAlign val="subscript"/>`, "2") + r(" H") + marked(`<rStyle val="Index"/>`, "2") + r("O 7") +
			marked(`<rStyle val="Index"/>`, "1") + marked(`<rStyle val="Index"/>`, "0") + r("5 is 45.") + marked(`<vertAlign val="superscript"/>`, "1") +
			r(" $19.") + marked(`<vertAlign val="superscript"/>`, "99") + "</p>",
		"101_2 H2O 7_10 5 is 45.^1 $19.99",
	},
	"numbering from styles": {item(4, 0, "A") + styled("Clause", "B") + styled("Steps", "C"), "1. A\n\n## 1(a) B\n\n2. C"},
	"breaks and hyphens": {
		"<p><r><t>a</t><tab/><t>b</t><br/><br/><t>c</t><noBreakHyphen/><t>d\u00ade</t><softHyphen/><t>f</t></r></p><p/>", "a b\nc-def",
	},
	"tracked changes": {
		"<p>" + r("Pay ") + "<del><r><delText>60</delText><br/></r></del><moveFrom>" + r("now ") + "</moveFrom><ins>" + r("45") + "</ins><moveTo>" + r(" now") + "</moveTo></p>" +
			with("<rPr><del/></rPr>", "Two ") + with(`<pPrChange><pPr><pStyle val="Mine"/></pPr></pPrChange>`, "halves"),
		"Pay 45 now\n\nTwo halves",
	},
	"hidden and struck": {
		"<p>" + marked("<vanish/>", "a") + marked("<strike/>", "b") + marked(`<rStyle val="Secret"/>`, "c") + marked(`<strike val="false"/>`, "d") +
			marked(`<rStyle val="Secret"/><vanish val="0"/>`, "e") + "</p>" + styled("Secret", "f"),
		"de",
	},
	"fields": {
		"<p>" + field("begin") + "<r><instrText>IF</instrText></r>" + field("begin") + field("separate") + r("inner") + field("end") + field("separate") + r("shown ") + field("end") +
			`<fldSimple instr="DATE">` + r("today ") + "</fldSimple><hyperlink>" + r("here") + "</hyperlink></p>",
		"shown today here",
	},
	"content controls": {
		"<sdt><sdtContent>" + p("Filled") + "</sdtContent></sdt><sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>" + p("Click here") + "</sdtContent></sdt>", "Filled",
	},
	"a text box": {
		"<p>" + r("One ") + "<r><AlternateContent><Choice><drawing>" + textBox + "</drawing></Choice><Fallback><pict>" + textBox + "</pict></Fallback></AlternateContent></r>" + r("sentence") + "</p>",
		"One sentence\n\nBox",
	},
	"symbols": {
		`<p><r><sym font="Symbol" char="F0B3"/><AlternateContent><Choice><symEx/></Choice><Fallback><t>😀</t></Fallback></AlternateContent></r>` +
			r(" 10") + marked(`<vertAlign val="superscript"/>`, "1") + marked(`<vertAlign val="superscript"/>`, "2") + "</p>",
		"≥😀 10^12",
	},
	"an equation": {"<p><oMath><f><num>" + r("a+1") + "</num><den><sSup><e>" + r("2") + "</e><sup>" + r("3") + "</sup></sSup></den></f></oMath></p>", "(a+1)/2^3"},
	"notes": {
		`<p><pPr><pStyle val="Steps"/></pPr>` + r("A") + footnote + `<r><endnoteReference id="7"/></r></p>` + styled("Steps", "B") + "<p>" + r("C") + footnote + "</p>",
		"1. A[^1][^2]\n2. B\n\n[^1]: Foot note.\n\n[^2]: End.\n\nC[^1]",
	},
	"merged cells": {
		tbl(tc(`<gridSpan val="3"/>`, p("Fees")), tc(`<vMerge val="restart"/>`, p("Buoy"))+tc(`<gridSpan val="2"/>`, p("free")), tc("<vMerge/>", "<p/>")+cells("", "a|b"),
			"<trPr><del/></trPr>"+cells("x", "y", "z"), `<trPr><gridBefore val="2"/></trPr>`+tc("", "<p>"+r("9")+footnote+"</p>")),
		"| Fees | | |\n| --- | --- | --- |\n| Buoy | free | free |\n| Buoy | | a\\|b |\n| | | 9[^1] |\n\n[^1]: Foot note.",
	},
	"a nested table":     {tbl(cells("Fees") + tc("", tbl(cells("Day", "5"), cells("Week", "30"))+p("net"))), "| Fees | Day, 5; Week, 30 net |\n| --- | --- |"},
	"a table as a frame": {tbl(tc("", styled("Mine", "Fees")+p("None.")) + cells("Aside")), "# Fees\n\nNone.\n\nAside"},
}

func TestText(t *testing.T) {
	for name, c := range cases {
		doc, err := docx.Read(zipped(t, parts(c.body)))
		require.NoError(t, err, name)
		assert.Equal(t, docx.Document{Text: c.want + "\n"}, doc, name)
	}
}

func TestStrictFileWithItsOwnPartNames(t *testing.T) {
	const base = "http://purl.oclc.org/ooxml/"
	relation := func(kind, target string) string {
		return `<Relationships><Relationship Type="` + base + `officeDocument/relationships/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	doc, err := docx.Read(zipped(t, map[string]string{
		"_rels/.rels": relation("officeDocument", "/word/Document2.xml"), `word\_rels\document2.xml.rels`: relation("styles", "../s.xml"), "s.xml": styles,
		"docProps/core.xml": "<coreProperties><title> Port\nrules </title></coreProperties>",
		"word/document2.xml": "\ufeff" + `<?xml version="1.0"?><x:document xmlns:x="` + base + `wordprocessingml/main"><x:body>
			<x:p><x:pPr><x:pStyle x:val="Mine"/></x:pPr><x:r><x:t>Fees</x:t><x:drawing><chart/></x:drawing></x:r></x:p></x:body></x:document>`,
	}))
	require.NoError(t, err)
	assert.Equal(t, docx.Document{Title: "Port rules", Text: "# Fees\n", Warnings: []string{"the text of its charts is left out"}}, doc)
}

func TestRefusals(t *testing.T) {
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	sound := zipped(t, map[string]string{"word/document.xml": parts(p("Fees"))["word/document.xml"]})
	flipped := bytes.Clone(sound)
	flipped[60] ^= 1
	for want, data := range map[string][]byte{
		"is locked with a password":        []byte(compound + "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"),
		"old .doc format":                  []byte(compound),
		"cut short":                        sound[:len(sound)-30],
		`is damaged: "word/document.xml"`:  flipped,
		"XML syntax error":                 zipped(t, parts("<p>")),
		"holds no Word document":           zipped(t, map[string]string{"content.xml": "<a/>"}),
		"has no text":                      zipped(t, parts("<p/>")),
		"has images but no text":           zipped(t, parts(image)),
		"outside its embedded files":       zipped(t, parts("<altChunk/>")),
		"one of its fields never ends":     zipped(t, parts(p("A")+"<p>"+field("begin")+"</p>"+p("B"))),
		"deeper than the limit":            zipped(t, parts(strings.Repeat("<sdt>", 300))),
		"past the limit of 32 MiB of text": zipped(t, parts(tbl(append([]string{cells(strings.Repeat("x", 1<<20), "")}, strings.Split(strings.Repeat(tc("<vMerge/>", "")+"\n", 40), "\n")...)...))),
	} {
		_, err := docx.Read(data)
		assert.ErrorContains(t, err, want)
	}
}

func TestZipBombs(t *testing.T) {
	testkit.SkipUnderRace(t)
	_, err := docx.Read(zipped(t, parts(p(strings.Repeat(" ", 33<<20)))))
	assert.ErrorContains(t, err, "expands past the limit of 32 MiB")
	_, err = docx.Read(zipped(t, parts(strings.Repeat("<p/>", 3_000_000))))
	assert.ErrorContains(t, err, "limit of 3 million XML elements")
}

func checkRead(t *testing.T, data []byte) {
	doc, err := docx.Read(data)
	if err != nil {
		return
	}
	require.NotEmpty(t, strings.TrimSpace(doc.Text))
	require.True(t, utf8.ValidString(doc.Text))
	require.NotContains(t, doc.Text, "\r")
	again, _ := docx.Read(data)
	require.Equal(t, doc, again)
}

// FuzzParts changes the XML, which a change to the archive seldom reaches past the checksums.
func FuzzParts(f *testing.F) {
	for _, c := range cases {
		f.Add(c.body, styles, numbering)
	}
	f.Fuzz(func(t *testing.T, body, styles, numbering string) {
		all := parts(body)
		all["word/styles.xml"], all["word/numbering.xml"] = styles, numbering
		all["word/endnotes.xml"] = `<endnotes><endnote id="7">` + body + `</endnote></endnotes>`
		checkRead(t, zipped(t, all))
	})
}

func FuzzArchive(f *testing.F) {
	f.Add(zipped(f, parts(cases["notes"].body)))
	f.Fuzz(checkRead)
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		data := zipped(b, parts(strings.Repeat(cases["numbering"].body+cases["merged cells"].body, n)))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := docx.Read(data)
				require.NoError(b, err)
			}
		})
	}
}
