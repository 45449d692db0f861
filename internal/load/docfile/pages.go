package docfile

import (
	"strconv"
	"strings"
)

// PageEndsKey is the key in a document's Meta for the byte offset at which each
// of its pages ends, such as "1200,2650". The last is the length of the text.
const PageEndsKey = "page_ends"

// FormatPageEnds returns the value for [PageEndsKey].
func FormatPageEnds(ends []int) string {
	fields := make([]string, len(ends))
	for i, end := range ends {
		fields[i] = strconv.Itoa(end)
	}
	return strings.Join(fields, ",")
}

// PageAt returns the page, from 1, that holds a byte of a document's text. It is
// 0 if the document has no pages, or its text is no longer as long as they are.
func PageAt(text string, meta map[string]string, offset int) int {
	page, last := 0, 0
	for i, field := range strings.Split(meta[PageEndsKey], ",") {
		end, err := strconv.Atoi(field)
		if err != nil || end < last {
			return 0
		}
		if last <= offset && offset < end {
			page = i + 1
		}
		last = end
	}
	if last != len(text) {
		return 0
	}
	return page
}
