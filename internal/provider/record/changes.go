package record

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

const (
	maxChanges = 3
	margin     = 30  // bytes of unchanged text on each side of a change
	maxExcerpt = 160 // bytes
)

const deploymentLeaf = "deployment or model in the URL"

// leaves returns every plain value of a request by its path, such as
// messages[1].content.
func leaves(id identity) map[string]string {
	found := map[string]string{"attempt number": strconv.Itoa(id.Attempt)}
	if id.Deployment != "" {
		found[deploymentLeaf] = id.Deployment
	}
	addLeaves(found, "", gjson.ParseBytes(id.Request))
	return found
}

func addLeaves(found map[string]string, path string, value gjson.Result) {
	if value.Type != gjson.JSON {
		found[path] = safetext.Mask(value.String())
		return
	}
	for name, inner := range value.ForEach {
		if value.IsArray() {
			addLeaves(found, path+"["+name.String()+"]", inner)
		} else {
			addLeaves(found, strings.TrimPrefix(path+"."+name.Str, "."), inner)
		}
	}
}

// changes describes how the leaves of a request differ from those of a recorded one, a line each.
func changes(was, now map[string]string) []string {
	var lines []string
	for _, path := range pathsOf(was, now) {
		before, had := was[path]
		after, has := now[path]
		label := "  field " + safetext.Clip(path, 80)
		switch {
		case !had:
			lines = append(lines, fmt.Sprintf("%s is new: %s", label, excerpt(after, 0, len(after))))
		case !has:
			lines = append(lines, fmt.Sprintf("%s is gone: it was %s", label, excerpt(before, 0, len(before))))
		case before != after:
			head, tail := commonEnds(before, after)
			lines = append(lines, fmt.Sprintf("%s was %s and is now %s", label,
				excerpt(before, head, len(before)-tail), excerpt(after, head, len(after)-tail)))
		}
	}
	if len(lines) == 0 {
		return []string{"  every value is the same: an empty field, a type or the order of a schema's properties differs, or the file was renamed"}
	}
	if more := len(lines) - maxChanges; more > 0 {
		lines = append(lines[:maxChanges], fmt.Sprintf("  and %d more", more))
	}
	return lines
}

// commonEnds returns how many bytes a and b have in common at each end.
func commonEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// excerpt quotes text[from:to] with a little of what surrounds it.
func excerpt(text string, from, to int) string {
	from = max(from-margin, 0)
	to = min(to+margin, from+maxExcerpt, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	part := text[from:to]
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return safetext.Block(strconv.Quote(part))
}

// pathsOf returns the paths that are in either of two sets of leaves, in order.
func pathsOf(was, now map[string]string) []string {
	all := maps.Clone(was)
	maps.Copy(all, now)
	return slices.Sorted(maps.Keys(all))
}
