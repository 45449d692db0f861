// Package sample puts what a judge is given into the one form that every judge reads.
package sample

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Sample has the fields of judge.Sample, which converts to it. That one is declared
// apart so that go doc shows its fields.
type Sample struct {
	Question  string
	Contexts  []string
	Expected  string
	Generated string
	Accept    []string
	History   []golden.Turn
}

// The roles of a turn.
const (
	User      = "user"
	Assistant = "assistant"
)

// The limits on what a judge reads of a history.
const (
	MaxTurns     = 40      // the latest
	MaxTurnBytes = 2 << 10 // of each, half from its start and half from its end
)

// ErrRole is for a turn that is neither the user's nor the assistant's.
var ErrRole = errors.New(`want "user" or "assistant"`)

// Tidy returns s with no blank turn, no blank or repeated right answer, and a history within
// the limits. Expected is then blank only if Accept is empty. A cut is a warning on ctx's meter.
func Tidy(ctx context.Context, s Sample) (Sample, error) {
	if right := s.RightAnswers(); len(right) > 0 {
		s.Expected, s.Accept = right[0], right[1:]
	} else {
		s.Accept = nil
	}
	turns, cut, err := RecentTurns(s.History)
	if err != nil {
		return Sample{}, err
	}
	if cut {
		modelcall.MeterOf(ctx).Warn(fmt.Sprintf("a history was cut for the judge, which reads the last %d turns and %d bytes of each", MaxTurns, MaxTurnBytes))
	}
	s.History = turns
	return s, nil
}

// RecentTurns returns a history within the limits and with no blank turn, and whether the limits cut it.
func RecentTurns(history []golden.Turn) (turns []golden.Turn, cut bool, err error) {
	for i, turn := range slices.Backward(history) {
		if isBlank(turn.Content) {
			continue
		}
		if len(turns) == MaxTurns {
			cut = true
			break
		}
		role := strings.ToLower(strings.TrimSpace(turn.Role))
		if role != User && role != Assistant {
			return nil, false, fmt.Errorf("turn %d of the history has the role %q: %w", i+1, safetext.Clip(turn.Role, 40), ErrRole)
		}
		cut = cut || len(turn.Content) > MaxTurnBytes
		turns = append(turns, golden.Turn{Role: role, Content: withoutMiddle(turn.Content)})
	}
	slices.Reverse(turns)
	return turns, cut, nil
}

// RightAnswers returns Expected and then Accept, without blanks and repeats.
func (s Sample) RightAnswers() []string {
	var right []string
	seen := map[string]bool{"": true}
	for _, text := range append([]string{s.Expected}, s.Accept...) {
		if key := strings.TrimSpace(text); !seen[key] {
			right, seen[key] = append(right, text), true
		}
	}
	return right
}

// Texts returns every text of s.
func (s Sample) Texts() []string {
	texts := slices.Concat([]string{s.Question, s.Expected, s.Generated}, s.Contexts, s.Accept)
	for _, turn := range s.History {
		texts = append(texts, turn.Content)
	}
	return texts
}

// Map returns a copy of s with f applied to every text.
func (s Sample) Map(f func(string) string) Sample {
	s = s.Clone()
	s.Question, s.Expected, s.Generated = f(s.Question), f(s.Expected), f(s.Generated)
	for _, texts := range [][]string{s.Contexts, s.Accept} {
		for i := range texts {
			texts[i] = f(texts[i])
		}
	}
	for i := range s.History {
		s.History[i].Content = f(s.History[i].Content)
	}
	return s
}

// Clone returns a copy that shares no slice with s.
func (s Sample) Clone() Sample {
	s.Contexts, s.Accept, s.History = slices.Clone(s.Contexts), slices.Clone(s.Accept), slices.Clone(s.History)
	return s
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// withoutMiddle shortens a long turn. Its subject is mostly at its start, and its question at its end.
func withoutMiddle(text string) string {
	const gap = "\n…\n"
	if len(text) <= MaxTurnBytes {
		return text
	}
	end := (MaxTurnBytes - len(gap)) / 2
	// Half of a word or number would be another one.
	inWord := func(r rune) bool { return r == utf8.RuneError || r > ' ' && r < utf8.RuneSelf }
	return strings.TrimRightFunc(text[:end], inWord) + gap + strings.TrimLeftFunc(text[len(text)-end:], inWord)
}
