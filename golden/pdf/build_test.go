package pdf

import (
	"fmt"
	"strings"
)

// build returns a PDF with a page for each content stream. Its fonts are F
// (Helvetica), B (bold), S (Symbol, with the codes for text) and G (glyph numbers with no Unicode map); I is an image.
func build(catalog string, pages ...string) []byte {
	kids := ""
	for i := range pages {
		kids += fmt.Sprintf("%d 0 R ", 4+2*i)
	}
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R " + catalog + " >>",
		fmt.Sprintf(`<< /Type /Pages /Count %d /Kids [%s] /MediaBox [0 0 612 792] /Resources << /XObject << /I 3 0 R >> /Font <<
			/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /B << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>
			/S << /Type /Font /Subtype /Type1 /BaseFont /SymbolMT /ToUnicode %d 0 R >>
			/G << /Type /Font /Subtype /Type0 /BaseFont /X /Encoding /Identity-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2
			/BaseFont /X /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >> >> >> >>`, len(pages), kids, 4+2*len(pages)),
		"<< /Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 1 >>\nstream\nx\nendstream",
	}
	for i, content := range pages {
		objects = append(objects, fmt.Sprintf("<< /Type /Page /Parent 2 0 R /Contents %d 0 R >>", 5+2*i),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content))
	}
	const codes = "1 begincodespacerange <00> <FF> endcodespacerange 2 beginbfrange <20> <7E> <0020> <A0> <FE> <F0A0> endbfrange"
	objects = append(objects, fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(codes), codes))
	var out, xref strings.Builder
	out.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&xref, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[2]d /Root 1 0 R >>\nstartxref\n%[4]d\n%%%%EOF\n",
		out.String(), len(objects)+1, xref.String(), out.Len())
}

// lines draws lines of 12 points from a height downward.
func lines(y int, texts ...string) string {
	return fmt.Sprintf("BT /F 12 Tf 14 TL 72 %d Td (%s) Tj ET\n", y, strings.Join(texts, ") Tj T* ("))
}

const (
	scan    = "q 612 0 0 792 0 0 cm /I Do Q\n"
	garbled = "BT /G 12 Tf 72 700 Td <0037004B004800030049004800480003004C0056> Tj ET\n"
)
