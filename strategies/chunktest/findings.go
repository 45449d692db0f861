package chunktest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// findings gathers violations by rule, so that one fault in a thousand chunks
// takes one line.
type findings []finding

type finding struct {
	rule   string
	unit   string // what places counts: "chunk" or "byte"
	places []int
	first  string // what is wrong at places[0]
}

func (fs *findings) add(rule, unit string, place int, format string, args ...any) {
	i := slices.IndexFunc(*fs, func(f finding) bool { return f.rule == rule })
	if i < 0 {
		*fs = append(*fs, finding{rule, unit, []int{place}, fmt.Sprintf(format, args...)})
	} else if f := &(*fs)[i]; f.places[len(f.places)-1] != place {
		f.places = append(f.places, place)
	}
}

func (in *inspection) errors() []error {
	var errs []error
	for _, f := range in.findings {
		others := ""
		if len(f.places) > 1 {
			others = fmt.Sprintf("; also %s %s", f.unit, ranges(f.places[1:]))
		}
		errs = append(errs, fmt.Errorf("text %q: %s: %s %d %s%s", in.doc.ID, f.rule, f.unit, f.places[0], f.first, others))
	}
	return errs
}

// ranges writes ascending numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ", ")
}

// clip quotes the start of s.
func clip(s string) string {
	start, more := fmt.Sprintf("%.40s", s), ""
	if start != s {
		more = "…"
	}
	return safetext.Block(strconv.Quote(start)) + more
}
