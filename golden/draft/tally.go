package draft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// A flaw is why a question was dropped.
type flaw string

func (f flaw) Error() string { return string(f) }

const (
	unreadable        flaw = "the reply is not the JSON that was asked for"
	cutOff            flaw = "the reply ran into the token limit"
	nothingToAsk      flaw = "the model found nothing to ask"
	otherLanguage     flaw = "not in the document's language"
	pointsAtPassage   flaw = "it points at the passage"
	noSubject         flaw = "it does not name its subject"
	copied            flaw = "it copies the passage's wording"
	givenAway         flaw = "it gives its answer away"
	notBorneOut       flaw = "the quote does not bear out the answer"
	answeredElsewhere flaw = "meant to be unanswerable, but the corpus may answer it"
	asksTwoThings     flaw = "meant to be unanswerable, but it has two parts, and one may have an answer"
	repeated          flaw = "it repeats another question"
	callFailed        flaw = "the call failed"
)

// A tally is what came of the tries for one kind of question.
type tally struct {
	noun            string
	wanted          int
	made, tries     int
	twoPassages     int // of those made
	twoPassageTries int
	triesSinceOne   int // since the last one made
	dropped         map[flaw]int
	firstFailure    error  // of a call
	stopped         string // why there are fewer than wanted
}

func (t *tally) maxTries() int { return triesPerQuestion*t.wanted + spareTries }

func (t *tally) count(err error) {
	t.tries++
	if err == nil {
		t.made, t.triesSinceOne = t.made+1, 0
		return
	}
	why, isFlaw := errors.AsType[flaw](err)
	if !isFlaw {
		why, t.firstFailure = callFailed, cmp.Or(t.firstFailure, err)
	}
	t.dropped[why]++
	t.triesSinceOne++
}

// String gives the count, and a line for each reason to drop a question.
func (t *tally) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "made %d of %s, and dropped %d", t.made, wording.Count(t.wanted, t.noun), t.tries-t.made)
	if t.twoPassages > 0 {
		fmt.Fprintf(&b, "; two passages are needed for %d", t.twoPassages)
	}
	if t.stopped != "" {
		b.WriteString("; stopped because " + t.stopped)
	}
	mostFirst := func(a, b flaw) int { return cmp.Or(t.dropped[b]-t.dropped[a], cmp.Compare(a, b)) }
	for _, why := range slices.SortedFunc(maps.Keys(t.dropped), mostFirst) {
		fmt.Fprintf(&b, "\n%5d  %s", t.dropped[why], why)
		if why == callFailed {
			b.WriteString(", first with: " + safetext.Clip(t.firstFailure.Error(), 300))
		}
	}
	return b.String()
}
