package docfile

import (
	"fmt"
	"strconv"
	"strings"
)

// PageEndsKey is the key in a document's Meta that lists its spans in order, each
// as its page and its end: "1:1200,2:2650". The last end is the length of the text.
const PageEndsKey = "page_ends"

// PageSpan is the text from the end of the span before it. A page may have
// several, as when its footnote waits for a paragraph that ends on the next.
type PageSpan struct {
	Page int // from 1
	End  int // a byte offset
}

// FormatPageEnds returns the value for [PageEndsKey].
func FormatPageEnds(spans []PageSpan) string {
	fields := make([]string, len(spans))
	for i, s := range spans {
		fields[i] = fmt.Sprintf("%d:%d", s.Page, s.End)
	}
	return strings.Join(fields, ",")
}

// PageAt returns the page, from 1, that holds a byte of a document's text. It is
// 0 if the document has no pages, or its text has been given another length since.
func PageAt(text string, meta map[string]string, offset int) int {
	found, start := 0, 0
	for field := range strings.SplitSeq(meta[PageEndsKey], ",") {
		before, after, _ := strings.Cut(field, ":")
		page, pageErr := strconv.Atoi(before)
		end, endErr := strconv.Atoi(after)
		if pageErr != nil || endErr != nil || page < 1 || end < start {
			return 0
		}
		if start <= offset && offset < end {
			found = page
		}
		start = end
	}
	if start != len(text) {
		return 0
	}
	return found
}
