package dataset

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// source is a document's ID and its grade.
type source struct {
	doc   string
	grade int
}

// sources reads the relevant documents. It gives all of a row's or none, since
// a ranking that is measured against some of them gets a wrong score.
func (l *loader) sources(values []syntax.Value) map[string]int {
	var grades map[string]int
	for _, v := range values {
		found, err := sourcesIn(v)
		if err != nil {
			l.warnUnread(v, "%v", err)
			return nil
		}
		for _, s := range found {
			if grade, again := grades[s.doc]; again && grade != s.grade {
				l.warnUnread(v, "%s has the grades %d and %d", quote(s.doc), grade, s.grade)
				return nil
			}
			if grades == nil {
				grades = make(map[string]int, len(found))
			}
			grades[s.doc] = s.grade
		}
	}
	return grades
}

func sourcesIn(v syntax.Value) (found []source, err error) {
	if v, err = typedCollection(v); err != nil {
		return nil, err
	}
	switch {
	case v.Scalar():
		return sourcesInText(strings.TrimSpace(v.Text))
	case v.Kind == syntax.Object:
		return sourcesInObject(v)
	}
	for _, item := range v.Items {
		var more []source
		switch {
		case item.Kind == syntax.Object:
			more, err = sourcesInObject(item)
		case item.Kind == syntax.List && len(item.Items) == 2:
			more, err = gradedSource(item.Items[0], item.Items[1])
		case !item.Blank():
			more, err = gradedSource(item, syntax.Value{})
		}
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

var (
	docKeys   = []string{"doc", "docid", "documentid", "corpusid", "id", "document", "source", "path", "file"}
	gradeKeys = []string{"grade", "relevance", "score", "rel", "relevant", "label"}
)

// sourcesInObject reads {doc: a.md, grade: 2}, or grades by ID.
func sourcesInObject(v syntax.Value) (found []source, err error) {
	if name := member(v, docKeys...); name.Kind != syntax.Null {
		grade := member(v, gradeKeys...)
		misspelt := func(m syntax.Value) bool { return withinEdits(keyOf(m.Key), "grade", 1) }
		if i := slices.IndexFunc(v.Items, misspelt); grade.Kind == syntax.Null && i >= 0 {
			grade = v.Items[i]
		}
		onlyNumbers := !slices.ContainsFunc(v.Items, func(m syntax.Value) bool { return !isIndex(m.Text) })
		if grade.Kind == syntax.Null && onlyNumbers && len(v.Items) > 1 && !strings.HasSuffix(keyOf(name.Key), "id") {
			return nil, fmt.Errorf("%s could be one document or the grades of several; write each as {doc, grade}", quote(v.String()))
		}
		return gradedSource(name, grade)
	}
	for _, m := range v.Items {
		more, err := gradedSource(stringValue("", m.Key, m.Line), m)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// maxIDWords tells a title from a passage.
const maxIDWords = 20

// gradedSource reads one document. With no grade it gets 1, but a key with nothing after it is a mistake.
func gradedSource(name, grade syntax.Value) ([]source, error) {
	s := source{strings.TrimSpace(name.Text), 1}
	switch {
	case name.Doubt != nil && name.Doubt.Fatal:
		return nil, errors.New(name.Doubt.Why)
	case s.doc == "" || strings.Contains(s.doc, "\n") || strings.Count(s.doc, " ") >= maxIDWords:
		return nil, fmt.Errorf("%s is not a document's ID", quote(name.String()))
	case grade.Kind == syntax.Null && grade.Key == "", strings.EqualFold(grade.Text, "true"):
	case strings.EqualFold(grade.Text, "false"):
		s.grade = 0
	default:
		var ok bool
		if s.grade, ok = parseGrade(grade.Text); !ok {
			return nil, fmt.Errorf("the grade of %s is %s, not a whole number", quote(s.doc), quote(grade.String()))
		}
	}
	return []source{s}, nil
}

// parseGrade reads a whole number. TREC grades spam below 0, which is as irrelevant as 0.
func parseGrade(text string) (grade int, ok bool) {
	n, err := strconv.ParseFloat(norm.NFKC.String(strings.TrimSpace(text)), 64)
	if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return 0, false
	}
	return max(0, int(n)), true
}

var gradeSuffix = regexp.MustCompile(`^(.+?)( *[:=] *)(-?\d)$`)

// sourcesInText reads one ID, or several with separators.
func sourcesInText(text string) (found []source, err error) {
	if isPlaceholder(text) {
		return nil, nil
	}
	parts := []string{text}
	for _, separator := range []string{"\n", ";", "|", ","} {
		var cut []string
		for _, part := range parts {
			pieces := splitTrimmed(part, separator)
			mayBeInID := separator == "," || separator != "\n" && strings.Contains(part, "://") && !strings.Contains(part, " ")
			switch {
			case !mayBeInID || areListedIDs(pieces):
				cut = append(cut, pieces...)
			case len(parts) > 1: // the list has another separator
				cut = append(cut, part)
			default:
				return nil, fmt.Errorf(`%s could be one ID or several; write a list: ["one", "another"]`, quote(text))
			}
		}
		parts = cut
	}
	for _, part := range parts {
		name, grade := cutGrade(part)
		more, err := gradedSource(stringValue("", name, 0), grade)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// cutGrade reads "a.md:2", "a: 2" and "a = 2". An ID may itself end as "wiki:2" and "?page=2" do.
func cutGrade(text string) (name string, grade syntax.Value) {
	if m := gradeSuffix.FindStringSubmatch(text); m != nil && (hasExtension(m[1]) || len(m[2]) > 1 || m[2] == "=" && !strings.Contains(text, "?")) {
		return m[1], stringValue("", m[3], 0)
	}
	return text, grade
}

// areListedIDs reports whether the texts between separators are all of one kind:
// names of files, addresses, or single words. "Smith, John.pdf" is not.
func areListedIDs(parts []string) bool {
	var files, addresses, words int
	for _, part := range parts {
		switch name, _ := cutGrade(part); {
		case strings.Contains(name, "://"):
			addresses++
		case hasExtension(name):
			files++
		case !strings.Contains(name, " "):
			words++
		}
	}
	return len(parts) < 2 || max(files, addresses, words) == len(parts)
}
