package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

// BEIR is one split of a folder in BEIR's layout.
type BEIR struct {
	Pairs       []Pair // their lines are those of QueriesPath
	QueriesPath string
	Docs        []Document
	Warnings    []string
}

// LoadBEIR reads the queries that a split judges, in the order of queries.jsonl, and the whole corpus.
func LoadBEIR(dir, split string) (BEIR, error) {
	path, err := qrelsPath(dir, split)
	if err != nil {
		return BEIR{}, err
	}
	l := newLoader(path, vocabulary{})
	judgments := l.judgments()
	b := BEIR{QueriesPath: filepath.Join(dir, "queries.jsonl")}
	queries, queryWarnings, queryErr := Documents(b.QueriesPath)
	if err := errors.Join(l.err(), queryErr); err != nil {
		return BEIR{}, err
	}
	if b.Docs, b.Warnings, err = Documents(filepath.Join(dir, "corpus.jsonl")); err != nil {
		return BEIR{}, err
	}
	grades := l.gradesByQuery(judgments, queries, b.Docs)
	if err := l.err(); err != nil {
		return BEIR{}, err
	}
	for _, q := range queries {
		if grades[q.ID] != nil {
			b.Pairs = append(b.Pairs, Pair{Line: q.Line, ID: q.ID, Question: strings.TrimSpace(q.Text), Meta: q.Meta, Sources: grades[q.ID]})
		}
	}
	b.Warnings = slices.Concat(b.Warnings, queryWarnings, l.warnings)
	return b, nil
}

func qrelsPath(dir, split string) (string, error) {
	folder := filepath.Join(dir, "qrels")
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", fmt.Errorf("a BEIR folder holds corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv: %w", err)
	}
	var splits []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".tsv"); ok && !strings.HasPrefix(name, ".") {
			splits = append(splits, name)
		}
	}
	if !slices.Contains(splits, split) {
		found := "no .tsv file"
		if len(splits) > 0 {
			found = quoteAll(splits)
		}
		return "", fmt.Errorf("%s: the split %s: %w (found %s)", folder, quote(split), fs.ErrNotExist, found)
	}
	return filepath.Join(folder, split+".tsv"), nil
}

// judgment is a row of qrels.
type judgment struct {
	line  int32
	query string
	source
}

// qrelsLayout says which cells of a row hold what.
type qrelsLayout struct{ query, doc, grade, width int }

func (l *loader) judgments() (found []judgment) {
	text, ok := l.readText()
	if !ok {
		return nil
	}
	if strings.Count(text, "\n") > syntax.MaxValues {
		l.fail(0, "%s", syntax.TooManyValues(0).Cause)
		return nil
	}
	separator, headerLine, layout := findQrelsHeader(text)
	for row := range syntax.CSV(text, separator) {
		cells := qrelsCells(row, separator)
		if row.Err != nil && row.Line > headerLine {
			l.fail(row.Line, "%v", row.Err)
		}
		if row.Line <= headerLine || len(cells) == 0 {
			continue
		}
		if again, isHeader := qrelsHeader(cells); isHeader { // files that were joined
			layout = again
			continue
		}
		if layout.width == 0 {
			if layout = (qrelsLayout{0, 1, 2, 3}); len(cells) == 4 {
				layout = qrelsLayout{0, 2, 3, 4} // TREC's, with an iteration that nothing uses
			}
		}
		if len(cells) <= max(layout.query, layout.doc, layout.grade) || len(cells) > layout.width || cells[layout.query] == "" || cells[layout.doc] == "" {
			l.fail(row.Line, "found %s where a query's ID, a document's ID and a grade should be", quoteAll(cells))
		} else if grade, ok := parseGrade(cells[layout.grade]); ok {
			found = append(found, judgment{row.Line, cells[layout.query], source{cells[layout.doc], grade}})
		} else {
			l.fail(row.Line, "the grade is %s, not a whole number", quote(cells[layout.grade]))
		}
	}
	if len(found) == 0 && l.err() == nil {
		l.fail(0, "the file judges no queries")
	}
	return found
}

// findQrelsHeader returns the separator, and the line and layout of the header if there is one.
func findQrelsHeader(text string) (separator byte, line int32, layout qrelsLayout) {
	const separators = "\t,;| "
	for _, separator := range []byte(separators) {
		for row := range syntax.CSV(text, separator) {
			cells := qrelsCells(row, separator)
			if layout, ok := qrelsHeader(cells); ok {
				return separator, row.Line, layout
			}
			if row.Line > headerSearchRows || len(cells) > 2 && isIndex(cells[len(cells)-1]) {
				break // the judgments have begun
			}
		}
	}
	i := slices.IndexFunc([]byte(separators), func(c byte) bool { return strings.IndexByte(text, c) >= 0 })
	return separators[max(i, 0)], 0, layout
}

// qrelsCells returns a row's cells up to the last one with text.
func qrelsCells(row syntax.Row, separator byte) (cells []string) {
	filled := 0
	for _, cell := range row.Cells {
		if text := strings.TrimSpace(strings.TrimPrefix(cell.Text, "\ufeff")); text != "" {
			cells = append(cells, text)
			filled = len(cells)
		} else if separator != ' ' {
			cells = append(cells, "")
		}
	}
	return cells[:filled]
}

func qrelsHeader(cells []string) (layout qrelsLayout, ok bool) {
	find := func(keys ...string) int {
		return slices.IndexFunc(cells, func(name string) bool { return slices.Contains(keys, keyOf(name)) })
	}
	if layout.grade = find(gradeKeys...); layout.grade < 0 {
		return qrelsLayout{}, false
	}
	layout.query, layout.doc = find("queryid", "qid", "query", "questionid"), find("corpusid", "docid", "documentid", "pid", "did", "docno", "doc")
	layout.width = len(cells)
	return layout, layout.query >= 0 && layout.doc >= 0
}

// gradesByQuery checks the judgments against the other two files.
func (l *loader) gradesByQuery(judgments []judgment, queries, docs []Document) map[string]map[string]int {
	asked, inCorpus := make(map[string]bool, len(queries)), make(map[string]bool, len(docs))
	for _, q := range queries {
		asked[q.ID] = !isInvisible(strings.TrimSpace(q.Text))
	}
	for _, d := range docs {
		inCorpus[d.ID] = true
	}
	grades := map[string]map[string]int{}
	var missing []judgment
	for _, j := range judgments {
		if grades[j.query] == nil {
			if grades[j.query] = map[string]int{}; !asked[j.query] {
				l.fail(j.line, "the query %s is missing or empty in queries.jsonl", quote(j.query))
			}
		}
		switch earlier, again := grades[j.query][j.doc]; {
		case again && earlier != j.grade:
			l.fail(j.line, "the document %s has the grades %d and %d for the query %s", quote(j.doc), earlier, j.grade, quote(j.query))
		case !inCorpus[j.doc] && j.grade == 0: // it counts in no metric
			continue
		case !inCorpus[j.doc] && !again:
			missing = append(missing, j)
		}
		grades[j.query][j.doc] = j.grade
	}
	// Published sets have such rows. Dropping them would raise the scores above trec_eval's.
	if len(missing) > 0 {
		l.warn(missing[0].line, "the relevant document %s is not in corpus.jsonl (judgments like it: %d); Sources keeps them, so a suite with these Docs will refuse their pairs",
			quote(missing[0].doc), len(missing))
	}
	return grades
}
