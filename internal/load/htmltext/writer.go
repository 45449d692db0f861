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
	cellStart    int    // where the text of the latest cell begins in out
}

func (w *writer) gap(g gap) { w.pending = max(w.pending, g) }

func (w *writer) write(s string) {
	if w.out.Len() > 0 {
		w.out.WriteString([...]string{"", " ", "\n", "\n\n"}[w.pending])
	}
	if w.pendingCells > 0 {
		w.out.WriteString(strings.Repeat("| ", w.pendingCells))
		w.cellStart = w.out.Len()
	}
	w.out.WriteString(w.marker)
	w.out.WriteString(s)
	w.pending, w.marker, w.pendingCells = none, "", 0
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
