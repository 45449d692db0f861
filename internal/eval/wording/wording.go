// Package wording holds the phrases that the log and the reports share.
package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// Count is "1 question" or "2 questions".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Extent is "21 questions", or "3 of 21 questions" for a partial run.
func Extent(ran, unselected int) string {
	if unselected == 0 {
		return Count(ran, "question")
	}
	return fmt.Sprintf("%d of %s", ran, Count(ran+unselected, "question"))
}

// Usage sums up model calls.
func Usage(u modelcall.Usage) string {
	return fmt.Sprintf("%s, %d replayed, %d tokens in and %d out, %s", Count(u.Calls, "call"), u.Replayed, u.InputTokens, u.OutputTokens, Cost(u))
}

// Cost never passes an unknown or tiny price off as zero, nor leaves out a request.
func Cost(u modelcall.Usage) string {
	if u.OtherRequests == 0 {
		return callsCost(u)
	}
	return fmt.Sprintf("%s, and %s passed through, not recorded or priced", callsCost(u), Count(u.OtherRequests, "other request"))
}

func callsCost(u modelcall.Usage) string {
	dollars := fmt.Sprintf("$%.4f", u.CostUSD)
	if u.CostUSD > 0 && dollars == "$0.0000" {
		dollars = "under $0.0001"
	}
	switch {
	case u.Unpriced == 0:
		return dollars
	case u.Unpriced >= u.Calls:
		return "cost unknown (no price for the model, or no counts in its replies)"
	default:
		return dollars + " and " + Count(u.Unpriced, "call") + " of unknown cost"
	}
}

// Duration keeps three significant digits.
func Duration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// Clamped warns of verdicts whose scores were moved onto the scale.
func Clamped(verdicts int) string {
	return Count(verdicts, "verdict") + " had scores clamped to 1..10; the model may be using another scale"
}

// Stage says what became of the evidence of a bad answer.
func Stage(s evidence.Stage) string {
	switch s {
	case evidence.Cut:
		return "cut by a chunk boundary"
	case evidence.Missed:
		return "not retrieved"
	case evidence.InPieces:
		return "arrived in pieces"
	case evidence.Retrieved:
		return "retrieved but answered badly"
	default:
		return "not given"
	}
}

// Diagnosis returns detail if it explains something: that evidence was retrieved does so
// only for a bad answer, and that it arrived in pieces also for one that a gate blames.
func Diagnosis(s evidence.Stage, detail string, bad, blamed bool) string {
	if !bad && (s == evidence.Retrieved || s == evidence.InPieces && !blamed) {
		return ""
	}
	return detail
}

// FirstFew keeps at most most lines, and counts the rest.
func FirstFew(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

// FirstSystems is [FirstFew] for lines on one system each, all of which have something.
func FirstSystems(lines []string, most int, something string) []string {
	if len(lines) <= most+1 {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("%d more systems had %s", len(lines)-most, something))
}

// Distinct keeps the first of each line that is not empty.
func Distinct(lines []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, line := range lines {
		if !seen[line] {
			kept, seen[line] = append(kept, line), true
		}
	}
	return kept
}

// IDs names the first few questions.
func IDs(ids []string) string { return safetext.Clip(strings.Join(FirstFew(ids, 3), ", "), 150) }

// WhatFell follows a sentence on what was not checked. It is "" if nothing fell.
func WhatFell(falls []string) string {
	if len(falls) == 0 {
		return ""
	}
	return " What fell: " + strings.Join(falls, "; ") + "."
}
