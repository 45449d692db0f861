package syntax

import "strings"

// JSON parses a sequence of JSON values: one document, or JSON Lines. It also
// takes the NaN and Infinity that Python writes. If the text is one value to a
// line, a bad line is reported and the rest are still read.
func JSON(text string) (values []Value, errs []*Error) {
	if len(text) > MaxValues && countValues(text) > MaxValues {
		return nil, []*Error{TooManyValues(0)}
	}
	p := parser{text: text, line: 1}
	if !isJSONLines(text) {
		values, err := p.sequence(nil)
		if err != nil {
			return nil, []*Error{err}
		}
		return values, nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		p.text, p.pos, p.line, p.stack = strings.TrimSuffix(line, "\n"), 0, number, p.stack[:0]
		// Files that were joined keep their byte order marks.
		p.text = strings.TrimPrefix(p.text, "\ufeff")
		var err *Error
		if values, err = p.sequence(values); err == nil {
			continue
		}
		if errs = append(errs, err); err.Limit || len(errs) == maxErrors {
			break
		}
	}
	return values, errs
}

const maxErrors = 10_000

// countValues lets a file with too many values be refused before they take any
// memory. It stops where the parser will find the nesting too deep.
func countValues(text string) (n int) {
	var inString, inWord, afterString bool
	for i, depth := 0, 0; i < len(text) && n <= MaxValues+1 && depth <= MaxDepth+1; i++ {
		c := text[i]
		word := !inString && isWordByte(c)
		switch {
		case inString && c == '\\':
			i++
		case inString:
			inString = c != '"' && c != '\n'
		case c == '[', c == '{':
			n, depth = n+1, depth+1
		case c == ']', c == '}':
			depth--
		case c == '"', word && !inWord:
			n++
			inString, afterString = c == '"', c == '"'
		case c == ':' && afterString:
			n, afterString = n-1, false // it was a key
		}
		inWord = word
	}
	return n
}

func isJSONLines(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	first = strings.TrimSpace(first)
	// After [ : or a comma, the brace on the next line opens a nested object.
	return len(first) > 1 && first[0] == '{' && !strings.ContainsAny(first[len(first)-1:], "[:,") &&
		strings.HasPrefix(strings.TrimLeft(rest, " \t\n\ufeff"), "{")
}
