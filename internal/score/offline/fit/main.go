// Command fit computes the offline judge's weights, and measures them on
// questions that were held out of the fit. From the repository's root:
//
//	RAGTEST_DATA=/path/to/data go run ./internal/score/offline/fit
package main

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/offline/labelled"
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

const folds = 5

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
	var held [folds]offline.Weights
	for f := range held {
		held[f] = fit(sets, f)
	}
	fmt.Fprintf(out, "%#v\n\n%-18s %-24s %-7s %s\n", all, "set", "metric", "fitted", "held out")
	for _, s := range sets {
		fitted, _, _ := s.measure(func(row) offline.Weights { return all })
		figure, lo, hi := s.measure(func(r row) offline.Weights { return held[r.fold()] })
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
			labels := metric.Scores{
				metric.HallucinationRate: item.Labels.Faithfulness, metric.Faithfulness: item.Labels.Faithfulness,
				metric.AnswerSimilarity: item.Labels.Similarity, metric.ContextRelevance: item.Labels.Relevance,
			}
			if label := labels[s.metric]; label > 0 {
				s.rows = append(s.rows, row{item.Question, label >= labelled.Good, offline.Examine(item.Question, item.Contexts, item.Expected, item.Generated)})
			}
		}
	}
	return sets, nil
}

// fold keeps all answers to a question together.
func (r row) fold() int {
	h := fnv.New32a()
	h.Write([]byte(r.question))
	return int(h.Sum32() >> 8 % folds)
}

// fit leaves out one fold. Every set weighs the same, and so do its good and bad items.
func fit(sets []set, without int) offline.Weights {
	var support, likeness, relevant []example
	for _, s := range sets {
		count := map[bool]float64{}
		for _, r := range s.rows {
			if r.fold() != without {
				count[r.good]++
			}
		}
		for _, r := range s.rows {
			switch e, weight := r.evidence, 1/count[r.good]; {
			case r.fold() == without:
			case (s.metric == metric.HallucinationRate || s.metric == metric.Faithfulness) && !e.Support.DecidedByRule:
				support = append(support, example{e.Support.Features[:], r.good, weight})
			case s.metric == metric.AnswerSimilarity && !e.Similarity.DecidedByRule && (!e.Similarity.Conflict || filepath.Ext(s.path) != ".txt"):
				likeness = append(likeness, example{e.Similarity.Features[:], r.good, weight})
			case s.metric == metric.ContextRelevance && !e.Relevance.DecidedByRule:
				relevant = append(relevant, example{e.Relevance.Features[:], r.good, weight})
			}
		}
	}
	var w offline.Weights
	copy(w.Support[:], fitLogistic(support))
	copy(w.Similarity[:], fitLogistic(likeness))
	copy(w.Relevance[:], fitLogistic(relevant))
	return w
}

// measure returns the set's figure and its 95% interval: balanced accuracy for
// the flag, and AUROC for a score.
func (s set) measure(weights func(row) offline.Weights) (figure, lo, hi float64) {
	var scores []float64
	var accepted, good []bool
	var questions []string
	var all []int
	for i, r := range s.rows {
		g, _ := weights(r).Grade(r.evidence)
		scores = append(scores, g[s.metric])
		accepted, good = append(accepted, g[metric.HallucinationRate] == 0), append(good, r.good)
		questions, all = append(questions, r.question), append(all, i)
	}
	statistic := func(items []int) float64 {
		if s.metric == metric.HallucinationRate {
			return stats.BalancedAccuracy(stats.Pick(accepted, items), stats.Pick(good, items))
		}
		return stats.AUROC(stats.Pick(scores, items), stats.Pick(good, items))
	}
	lo, hi = stats.Bootstrap(questions, statistic)
	return statistic(all), lo, hi
}
