package tuning

import (
	"fmt"
	"go/token"
	"reflect"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// source returns the Go expression that builds a candidate's pipeline. A part
// that cannot be written out is taken from the search by its name.
func (j *job) source(c *Candidate) string {
	part := func(v reflect.Value, fallback string) string {
		if text, ok := literal(v); ok {
			return text
		}
		return fallback
	}
	fields := []string{"Docs: docs", "Chunker: " + part(reflect.ValueOf(c.Chunker), fmt.Sprintf("search.Chunkers[%q]", c.retrieval.chunker))}
	if _, isDefault := c.Retriever.(rag.BM25); !isDefault {
		fields = append(fields, "Retriever: "+part(reflect.ValueOf(c.Retriever), fmt.Sprintf("search.Retrievers[%q]", c.retrieval.retriever)))
	}
	if j.Answerer != nil {
		fields = append(fields, "Answerer: "+part(reflect.ValueOf(j.Answerer), "search.Answerer"))
	}
	return fmt.Sprintf("&rag.Pipeline{%s, TopK: %d}", strings.Join(fields, ", "), c.TopK)
}

// isPublic reports whether ragtest exports the type.
func isPublic(t reflect.Type) bool {
	module := strings.TrimSuffix(reflect.TypeFor[strategies.Chunk]().PkgPath(), "strategies")
	return token.IsExported(t.Name()) && (t.PkgPath() == module+"strategies" || t.PkgPath() == module+"evaltest/rag" || t.PkgPath() == module+"evaltest/neural")
}

// literal writes a value that is made only of ragtest's own types. That leaves
// out a client's configuration, and so any key.
func literal(v reflect.Value) (string, bool) {
	switch v.Kind() {
	case reflect.Int, reflect.Bool:
		return fmt.Sprint(v), v.Type().PkgPath() == ""
	case reflect.String:
		return strconv.Quote(v.String()), v.Type().PkgPath() == ""
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return "", false
		}
		return literal(v.Elem())
	case reflect.Slice:
		if v.Type().Name() != "" {
			return "", false
		}
		return composite(v.Type(), v.Len(), func(i int) (string, bool) { return literal(v.Index(i)) })
	case reflect.Func:
		return tokenizerCall(v)
	case reflect.Struct:
		if !isPublic(v.Type()) {
			return "", false
		}
		return composite(v.Type(), v.NumField(), func(i int) (string, bool) {
			if v.Field(i).IsZero() {
				return "", true
			}
			text, ok := literal(v.Field(i))
			return v.Type().Field(i).Name + ": " + text, ok
		})
	}
	return "", false
}

// composite leaves out an element that is "".
func composite(t reflect.Type, n int, element func(int) (string, bool)) (string, bool) {
	var elements []string
	for i := range n {
		text, ok := element(i)
		if !ok {
			return "", false
		} else if text != "" {
			elements = append(elements, text)
		}
	}
	return t.String() + "{" + strings.Join(elements, ", ") + "}", true
}

// tokenizerCall does not name O200K, which would link its vocabulary in.
func tokenizerCall(v reflect.Value) (string, bool) {
	cl100k := reflect.ValueOf(strategies.CL100K())
	if v.Type() == cl100k.Type() && v.Pointer() != cl100k.Pointer() {
		return "strategies.O200K()", true
	}
	return "strategies.CL100K()", v.Type() == cl100k.Type()
}
