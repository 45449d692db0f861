package golden

import (
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/strategies"
)

// LoadBEIR reads a folder in BEIR's layout: corpus.jsonl as [LoadDocs] does, and
// a pair for each query of queries.jsonl that qrels/SPLIT.tsv judges. The
// judgments are the pair's Sources, with negative grades as 0.
//
// A judged query that is missing is an error. A relevant document that is missing
// stays in Sources, and is noted through the standard log package.
func LoadBEIR(dir, split string) ([]Pair, []strategies.Document, error) {
	set, err := dataset.LoadBEIR(dir, split)
	if err != nil {
		return nil, nil, err
	}
	logWarnings(set.Warnings)
	return pairsFrom(set.QueriesPath, set.Pairs), documentsFrom(set.Docs), nil
}
