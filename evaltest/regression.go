package evaltest

import "github.com/ragtest/ragtest/internal/eval/gate"

// NoRegression fails if quality fell from the baseline stored at baselinePath
// by more than a judge's noise explains. Question by question, it looks for:
//
//   - drift: a paired sign-flip test, at 5% over all judged metrics, shows a
//     fall in one of them; evidence recall is tested at the same level
//   - a collapse: a judged score fell by 5 or more, to 4 or less
//   - new hallucinations, on 5% of the questions and at least two
//   - lost evidence: a question's recall fell by 0.5 or more
//
// Two fresh verdicts must confirm a collapse or a new hallucination, and a
// question whose answer and contexts are the same has no judged change.
//
// It also fails if the baseline is missing, or has other questions or another
// judge. A baseline that lacks a newer built-in metric gives a note.
//
// With RAGTEST_UPDATE=1 it rewrites the baseline and passes, provided that
// every question ran without error.
func NoRegression(baselinePath string) Gate { return exported(gate.NoRegression(baselinePath)) }

// NoWorseThan is [NoRegression] with another result in place of a stored baseline.
func NoWorseThan(other *Result) Gate { return exported(gate.NoWorseThan(other.record)) }
