package docx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

const (
	bullet     = "-"
	listLevels = 9
	maxPattern = 100 // bytes
)

// level says how the items at one depth of a list are labelled.
type level struct {
	format  string // such as "lowerRoman"
	pattern string // such as "%1.%2)"
	style   string // the paragraph style that is tied to it
	start   int
	legal   bool // every number in it is decimal
	goesOn  bool // it does not start anew after an item above it
}

// counters hold the last number at each level. Lists with one definition share them.
type counters [listLevels]struct {
	value   int
	started bool
}

type list struct {
	levels   [listLevels]level
	restarts [listLevels]bool // on this list's first item at the level
	counters *counters
}

// numbering gives items the labels that Word shows, since a text refers to "clause 4.2(b)".
type numbering map[string]*list

func newNumbering(part *node, styles styles) numbering {
	definitions, linked, definitionOf := map[string]list{}, map[string]string{}, map[string]string{}
	for n := range part.all("abstractNum") {
		definition := list{counters: new(counters)}
		for lvl := range n.all("lvl") {
			definition.levels[levelIndex(lvl)] = parseLevel(lvl)
		}
		id := n.attr("abstractNumId")
		definitions[id], linked[id] = definition, n.value("numStyleLink")
	}
	for n := range part.all("num") {
		definitionOf[n.attr("numId")] = n.value("abstractNumId")
	}
	lists := numbering{}
	for n := range part.all("num") {
		id := n.value("abstractNumId")
		if style := linked[id]; style != "" { // a list style holds the definition
			id = definitionOf[styles[style].list]
		}
		l, ok := definitions[id]
		if !ok {
			continue
		}
		for override := range n.all("lvlOverride") {
			i := levelIndex(override)
			if lvl := override.child("lvl"); lvl != nil {
				l.levels[i] = parseLevel(lvl)
			}
			if start := override.number("startOverride", -1); start >= 0 {
				l.levels[i].start, l.restarts[i] = start, true
			}
		}
		lists[n.attr("numId")] = &l
	}
	return lists
}

func levelIndex(n *node) int {
	i, _ := strconv.Atoi(n.attr("ilvl"))
	return min(max(i, 0), listLevels-1)
}

func parseLevel(n *node) level {
	pattern := n.value("lvlText")
	return level{
		format: n.value("numFmt"), pattern: strings.ToValidUTF8(pattern[:min(len(pattern), maxPattern)], ""), style: n.value("pStyle"),
		start: n.number("start", 0), legal: n.child("isLgl").isOn(), goesOn: n.value("lvlRestart") == "0",
	}
}

// next counts a paragraph, and returns its label and depth if it is an item of a list.
func (lists numbering) next(s style) (label string, depth int) {
	if s.list == "" || s.list == "0" {
		return "", 0
	}
	depth = min(s.listLevel, listLevels-1)
	l := lists[s.list]
	if l == nil {
		return bullet, max(depth, 0)
	}
	if depth < 0 {
		depth = max(slices.IndexFunc(l.levels[:], func(lvl level) bool { return s.id != "" && lvl.style == s.id }), 0)
	}
	l.count(depth)
	return l.label(depth), depth
}

func (l *list) count(depth int) {
	for i := range l.counters {
		switch c := &l.counters[i]; {
		case i > depth:
			c.started = c.started && l.levels[i].goesOn
		case !c.started || i == depth && l.restarts[i]:
			c.value, c.started, l.restarts[i] = l.levels[i].start, true, false
		case i == depth:
			c.value++
		}
	}
}

func (l *list) label(depth int) string {
	own := l.levels[depth]
	if own.format == "bullet" || own == (level{}) {
		return bullet
	}
	label := own.pattern
	for i := range depth + 1 {
		format := l.levels[i].format
		if own.legal {
			format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), formatNumber(l.counters[i].value, format))
	}
	return mdblock.OneLine(label)
}

// formatNumber writes the formats that it does not know in decimal.
func formatNumber(n int, format string) string {
	const mostLetters, mostRoman = 26 * 30, 3999
	var s string
	switch {
	case format == "none":
		return ""
	case format == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case strings.HasSuffix(format, "Letter") && 0 < n && n <= mostLetters: // z is followed by aa and bb
		s = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case strings.HasSuffix(format, "Roman") && 0 < n && n <= mostRoman:
		s = roman(n)
	}
	if strings.HasPrefix(format, "upper") {
		s = strings.ToUpper(s)
	}
	return cmp.Or(s, strconv.Itoa(n))
}

func roman(n int) (s string) {
	signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		s, n = s+strings.Repeat(signs[i], n/value), n%value
	}
	return s
}
