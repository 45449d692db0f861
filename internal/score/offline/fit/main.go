// Command fit computes the offline judge's weights, and measures them on
// questions that were held out of the fit. From the repository's root:
//
//	RAGTEST_DATA=/path/to/data go run ./internal/score/offline/fit
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/linear"
	"github.com/ragtest/ragtest/internal/score/offline"
)

// set is a file of labelled answers, and the metric that its labels are compared with.
type set struct {
	path   string
	metric metric.Name
	rows   []row
}

type row struct {
	question string
	good     bool
	evidence offline.Evidence
}

const ridge = 0.002

func main() {
	if err := run(os.Stdout, os.Getenv("RAGTEST_DATA")); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, data string) error {
	if data == "" {
		return errors.New("set RAGTEST_DATA to the folder that holds labelled/")
	}
	sets, err := load(filepath.Join(data, "labelled"), filepath.Join("internal", "score", "offline", "testdata", "edits.txt"))
	if err != nil {
		return err
	}
	all := fit(sets, -1)
	var held [labelled.Folds]offline.Weights
	for f := range held {
		held[f] = fit(sets, f)
	}
	fmt.Fprintf(out, "%#v\n\n%-18s %-24s %-7s %s\n", all, "set", "metric", "fitted", "held out")
	for _, s := range sets {
		fitted, _, _ := s.measure(func(row) offline.Weights { return all })
		figure, lo, hi := s.measure(func(r row) offline.Weights { return held[labelled.Fold(r.question)] })
		fmt.Fprintf(out, "%-18s %-24s %.3f   %.3f (%.2f-%.2f)\n", filepath.Base(s.path), s.metric, fitted, figure, lo, hi)
	}
	fmt.Fprintln(out, "\nThe figures are AUROC, but balanced accuracy for hallucination_rate.")
	return nil
}

func load(dir, edits string) ([]set, error) {
	in := func(name string) string { return filepath.Join(dir, name+".jsonl") }
	sets := []set{
		{path: in("ragtruth_qa"), metric: metric.HallucinationRate}, {path: in("mtrag"), metric: metric.Faithfulness}, {path: edits, metric: metric.HallucinationRate},
		{path: in("nq301"), metric: metric.AnswerSimilarity}, {path: in("evouna_nq"), metric: metric.AnswerSimilarity}, {path: edits, metric: metric.AnswerSimilarity},
		{path: in("clapnq"), metric: metric.ContextRelevance}, {path: in("noveleval"), metric: metric.ContextRelevance},
	}
	for i := range sets {
		s := &sets[i]
		items, err := labelled.Read(s.path)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if label := item.Label(s.metric); label > 0 {
				s.rows = append(s.rows, row{item.Question, label >= labelled.Good, offline.Examine(item.Sample())})
			}
		}
	}
	return sets, nil
}

// fit leaves out one fold. Every set weighs the same, and so do its good and bad items.
func fit(sets []set, without int) offline.Weights {
	var support, likeness, relevant []linear.Example
	for _, s := range sets {
		count := map[bool]float64{}
		for _, r := range s.rows {
			if labelled.Fold(r.question) != without {
				count[r.good]++
			}
		}
		for _, r := range s.rows {
			switch e, weight := r.evidence, 1/count[r.good]; {
			case labelled.Fold(r.question) == without:
			case (s.metric == metric.HallucinationRate || s.metric == metric.Faithfulness) && !e.Support.DecidedByRule:
				support = append(support, linear.Example{Features: e.Support.Features[:], Good: r.good, Weight: weight})
			case s.metric == metric.AnswerSimilarity && !e.Similarity.DecidedByRule && (!e.Similarity.Conflict || filepath.Ext(s.path) != ".txt"):
				likeness = append(likeness, linear.Example{Features: e.Similarity.Features[:], Good: r.good, Weight: weight})
			case s.metric == metric.ContextRelevance && !e.Relevance.DecidedByRule:
				relevant = append(relevant, linear.Example{Features: e.Relevance.Features[:], Good: r.good, Weight: weight})
			}
		}
	}
	var w offline.Weights
	copy(w.Support[:], linear.Fit(support, ridge))
	copy(w.Similarity[:], linear.Fit(likeness, ridge))
	copy(w.Relevance[:], linear.Fit(relevant, ridge))
	return w
}

// measure returns the set's figure and its 95% interval.
func (s set) measure(weights func(row) offline.Weights) (figure, lo, hi float64) {
	var scores []float64
	var good []bool
	var questions []string
	for _, r := range s.rows {
		g, _ := weights(r).Grade(r.evidence)
		scores, good, questions = append(scores, g[s.metric]), append(good, r.good), append(questions, r.question)
	}
	return labelled.Measure(s.metric, scores, good, questions)
}
