package dataset

import (
	"cmp"
	"iter"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// header is the row that looks most like column names.
type header struct {
	line       int32
	names      []string
	knownRoles int // roles among the names; 0 if none is the main field
	score      int
}

// headerSearchRows is how many rows with text are searched for the header.
const headerSearchRows = 50

func (l *loader) findHeader(rows iter.Seq[syntax.Row]) header {
	var best header
	seen, widest, cells := 0, 0, 0
	for row := range rows {
		h, filled := header{line: row.Line}, 0
		var found [roleCount]bool
		hasMain := false
		for _, cell := range row.Cells {
			name := strings.TrimSpace(cell.Text)
			h.names = append(h.names, name)
			if name == "" {
				continue
			}
			filled++
			if len(name) > 200 {
				continue
			}
			if m := l.vocab.meaning(name); m.role != other && !found[m.role] {
				found[m.role], hasMain = true, hasMain || l.vocab.isMainField(m)
				h.knownRoles++
				if h.score++; len(name) > 1 { // "Q" and "A" prove little
					h.score += 10 - m.tier
				}
			}
		}
		// One known word below a row as wide is data under a header that we do not know.
		if !hasMain || (h.knownRoles == 1 || h.score == h.knownRoles) && filled > 1 && widest >= filled && l.vocab.named[question] == "" {
			h.knownRoles, h.score = 0, 0
		}
		// Only a wider row can take the place of a convincing header.
		if h.score > best.score && best.knownRoles < 2 || h.score >= best.score && filled > widest {
			best = h
		}
		widest = max(widest, filled)
		if filled > 0 || row.Err != nil {
			seen++
		}
		if cells += 1 + len(row.Cells); seen == headerSearchRows || cells > 1<<18 {
			break
		}
	}
	return best
}

// headerMatcher recognises the header of a second table that was pasted below
// the first, whatever its spelling and order.
func headerMatcher(names []string) func([]syntax.Cell) (header, inOrder bool) {
	keys, known := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		keys[i] = keyOf(name)
		known[keys[i]] = true
	}
	return func(cells []syntax.Cell) (header, inOrder bool) {
		var first string
		inOrder = true
		for i, cell := range cells {
			if !hasText(cell) {
				continue
			}
			key := keyOf(cell.Text)
			if !known[key] || key == "" {
				return false, false
			}
			first = cmp.Or(first, key)
			header = header || key != first // one name alone may be a question
			inOrder = inOrder && i < len(keys) && key == keys[i]
		}
		return header, inOrder
	}
}
