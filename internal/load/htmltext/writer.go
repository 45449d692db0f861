package htmltext

import "strings"

// gap is the white space between two pieces of text. The widest one asked for wins.
type gap int

const (
	none gap = iota
	space
	line
	paragraph
)

// writer holds back gaps and markers until text follows, so that empty
// elements leave nothing behind.
type writer struct {
	out          strings.Builder
	pending      gap
	marker       string // of a heading or list item
	pendingCells int    // table cells opened since the last text
	superscript  bool   // a superscript has just opened
}

func (w *writer) gap(g gap) { w.pending = max(w.pending, g) }

func (w *writer) write(s string) {
	if w.out.Len() > 0 {
		w.out.WriteString([...]string{"", " ", "\n", "\n\n"}[w.pending])
		// Run together, 10<sup>6</sup> would read as 106.
		if last := w.out.String()[w.out.Len()-1]; w.superscript && isDigit(last) && (isDigit(s[0]) || s[0] == '-') {
			w.out.WriteByte('^')
		}
	}
	w.out.WriteString(strings.Repeat("| ", w.pendingCells))
	w.out.WriteString(w.marker)
	w.out.WriteString(s)
	w.pending, w.marker, w.pendingCells, w.superscript = none, "", 0, false
}

// words writes s with its white space collapsed, as a browser shows it.
func (w *writer) words(s string) {
	for s != "" {
		n := strings.IndexAny(s, " \t\n\r\f")
		switch {
		case n < 0:
			w.write(s)
			return
		case n > 0:
			w.write(s[:n])
		}
		w.gap(space)
		s = s[n+1:]
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
