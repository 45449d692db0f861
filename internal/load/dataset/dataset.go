package dataset

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// Sheet is one table of a workbook.
type Sheet struct {
	Name string
	Rows []syntax.Row
}

var (
	mu        sync.RWMutex
	workbooks = map[string]func([]byte) ([]Sheet, error){}
)

// Register adds a format for files with the extension ext.
func Register(ext string, read func(data []byte) ([]Sheet, error)) {
	mu.Lock()
	defer mu.Unlock()
	workbooks["."+strings.ToLower(strings.TrimPrefix(ext, "."))] = read
}

// load fills l.rows from the file.
func (l *loader) load() {
	data, err := textfile.Bytes(l.path)
	if err == nil {
		err = l.parse(data)
	}
	l.readErr = err
}

func (l *loader) parse(data []byte) error {
	ext := strings.ToLower(filepath.Ext(l.path))
	mu.RLock()
	read := workbooks[ext]
	mu.RUnlock()
	if read != nil {
		sheets, err := read(data)
		if err == nil {
			l.fromWorkbook(sheets)
		}
		return err
	}
	switch ext {
	case ".xlsx", ".xlsm":
		return fmt.Errorf("to read %s workbooks, add this line:\n\timport _ %q", ext, "github.com/ragtest/ragtest/golden/xlsx")
	case ".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".arrow", ".pkl", ".toml", ".xml", ".html":
		return fmt.Errorf("%s files cannot be read; save it as .csv, .jsonl or .xlsx", ext)
	}
	text, err := l.decode(data)
	if err != nil {
		return err
	}
	l.parseText(ext, text)
	return nil
}

// decode returns a file's text without a code fence around it, and warns of a guessed encoding.
func (l *loader) decode(data []byte) (string, error) {
	text, warning, err := textfile.Decode(data)
	if warning != "" {
		l.warn(0, "%s", warning)
	}
	return trimCodeFence(text), err
}

func (l *loader) parseText(ext, text string) {
	start := strings.TrimSpace(text)
	if start == "" {
		l.fail(0, "the file is empty")
		return
	}
	if l.refuseConflicts(text) {
		return
	}
	var roots []syntax.Value
	var errs []*syntax.Error
	switch {
	case ext == ".yaml" || ext == ".yml":
		var err *syntax.Error
		if roots, err = syntax.YAML(text); err != nil {
			errs = append(errs, err)
		}
	case ext == ".json" || ext == ".jsonl" || ext == ".ndjson",
		ext != ".csv" && ext != ".tsv" && (start[0] == '{' || start[0] == '['):
		roots, errs = syntax.JSON(text)
	default:
		l.fromDelimited(text, ext == ".tsv")
		return
	}
	if len(errs) > 0 && l.refuseMarkers(text) {
		return
	}
	for _, err := range errs {
		if l.fail(int32(err.Line), "%s", err.Cause); err.Limit {
			return
		}
	}
	l.fromValues(roots)
}

// trimCodeFence drops the code fence around text copied from a chat, keeping line numbers.
func trimCodeFence(text string) string {
	if !strings.HasPrefix(text, "```") {
		return text
	}
	body, closed := strings.CutSuffix(strings.TrimRight(text, " \n"), "\n```")
	if i := strings.IndexByte(body, '\n'); closed && i >= 0 {
		return body[i:] + "\n"
	}
	return text
}
