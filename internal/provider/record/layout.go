package record

import (
	"strings"

	"github.com/tidwall/gjson"
)

// shortValue is the most bytes of an object or list that stay on one line.
const shortValue = 80

// layout appends a compact JSON value, indented for review. Unlike
// json.Indent it does not spend ten lines on a list of ten numbers.
func layout(out []byte, value gjson.Result, depth int) []byte {
	if len(value.Raw) <= shortValue || value.Type != gjson.JSON {
		return append(out, value.Raw...)
	}
	newline, separator := "\n"+strings.Repeat("  ", depth), ""
	out = append(out, value.Raw[0])
	for name, inner := range value.ForEach {
		out = append(out, separator+newline+"  "...)
		if value.IsObject() {
			out = append(out, name.Raw+": "...)
		}
		out, separator = layout(out, inner, depth+1), ","
	}
	return append(append(out, newline...), value.Raw[len(value.Raw)-1])
}
