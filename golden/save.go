package golden

import (
	"fmt"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

// Save writes a golden set as YAML or JSONL, by the extension of path, in place
// of any file that is there.
//
// [Load] gives the same pairs back, tidied as those of any file are: a missing
// ID is filled in, line ends become LF, and space around a text, blank entries
// and repeated phrases are dropped. Pairs that would not load, or would load as
// anything else, are an error, and nothing is written.
func Save(path string, pairs []Pair) error {
	rows := make([]dataset.Pair, len(pairs))
	for i, p := range pairs {
		rows[i] = dataset.Pair{
			ID: p.ID, Question: p.Question, Expected: p.ExpectedAnswer, Tags: p.Tags, Meta: p.Meta,
			Accept: p.Accept, Unanswerable: p.Unanswerable, History: dataset.Turns(p.History), Sources: p.Sources,
			MustContain: p.MustContain, MustNotContain: p.MustNotContain,
		}
		for _, e := range p.Evidence {
			rows[i].Evidence = append(rows[i].Evidence, dataset.QuotedText{Doc: e.Doc, Text: e.Text, Start: e.Start})
		}
	}
	data, err := dataset.Encode(path, rows)
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("the golden set was not saved: %w", err)
	}
	return nil
}
