package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// checkGoldenColumns refuses columns that could be misread, and reports
// whether the rows can be checked as well.
func (s *set) checkGoldenColumns() bool {
	ok := true
	if s.part != "" {
		s.fail(0, "there is no sheet %s: the file has no sheets", quote(s.part))
	}
	for r, name := range s.vocab.named {
		if name != "" && name != None && s.holder(role(r)) == nil {
			s.missing("the "+role(r).String(), fmt.Sprintf("golden.Columns.%s is %s", role(r).field(), quote(name)))
			ok = false
		}
	}
	if ok && s.holder(question) == nil {
		s.missing("the question", `name it with golden.Columns{Question: "…"}`)
		return false
	}
	if s.vocab.named[expected] == "" {
		ok = s.checkExpectedColumn() && ok
	}
	if s.vocab.named[evidence] == "" {
		if c := s.find(func(c *column) bool { return c.role == other && c.filled && resembles(c.key, evidence) }); c != nil {
			s.doubt(c, evidence, "looks like a misspelling")
		}
	}
	return ok
}

func (s *set) checkExpectedColumn() bool {
	c := s.holder(expected)
	answer := s.find(func(c *column) bool { return c.key == "answer" && c.filled })
	switch {
	case c == nil:
		s.checkUnknownColumns()
		return true
	case c.key == "reference" && answer != nil && answer.role == other && !s.has("userinput"):
		s.fail(c.line, "either %s or %s could hold the expected answer; %s", quote(answer.name), quote(c.name), s.choose(expected, answer.name))
	// Grading a system against its own answers would pass whatever they say.
	case c.key == "answer" && s.find(holdsRetrieved) != nil && s.find(holdsGenerated) == nil:
		s.doubt(c, expected, fmt.Sprintf("is the generated answer in a file that has %s", quote(s.find(holdsRetrieved).name)))
	default:
		return true
	}
	return false
}

func holdsRetrieved(c *column) bool {
	return c.key == "contexts" || meaningOf(c.key) == meaning{retrieved, 1}
}

func holdsGenerated(c *column) bool { return meaningOf(c.key).role == generated }

// checkUnknownColumns looks for expected answers under a name that we do not know.
func (s *set) checkUnknownColumns() {
	var unknown []string
	for _, c := range s.order {
		if c.role != other || !c.filled || meaningOf(c.key).role != other {
			continue
		}
		if resembles(c.key, expected) {
			s.doubt(c, expected, "is not a name that ragtest knows")
			return
		}
		unknown = append(unknown, c.name)
	}
	if c := s.find(func(c *column) bool { return c.filled && c.role == other && holdsGenerated(c) }); c != nil {
		s.warn(0, "found no expected answers; %s is taken for a system's own answer, and if it is the expected one, load with golden.Columns{ExpectedAnswer: %[1]s}", quote(c.name))
	} else if len(unknown) > 0 && s.holder(evidence) == nil {
		s.warn(0, "found no expected answers and no evidence; %s went to Meta", quoteAll(unknown))
	}
}

func resembles(key string, r role) bool {
	about := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
	if key == "hasanswer" || key == "noanswer" || slices.ContainsFunc([]string{"id", "ids", "doc", "docs", "type"}, about) {
		return false
	}
	if r == evidence {
		return meaningOf(key).role == other && (typos(key, "evidence") == 1 || typos(key, "referencecontexts") <= 2)
	}
	key = stem(key)
	return strings.HasSuffix(key, "answer") || typos(key, "answer") == 1 || key == "expectedresult" ||
		slices.ContainsFunc([]string{"expectedanswer", "expectedoutput", "groundtruth", "referenceanswer"}, func(known string) bool {
			return typos(key, known) <= 2 || strings.HasPrefix(key, known)
		})
}

func (s *set) doubt(c *column, r role, why string) {
	s.fail(c.line, "%s %s; if it holds the %s, load with golden.Columns{%s: %s}, and if no column does, with {%[4]s: %[6]q}",
		quote(c.name), why, r, r.field(), quote(c.name), None)
}
