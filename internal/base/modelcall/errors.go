package modelcall

import (
	"errors"
	"fmt"
)

// The transport wraps these so that a suite can tell them from a failure of one
// question. No allowance for failed questions covers any of them.
var (
	// ErrMiss means that a request has no recording and may not be asked.
	ErrMiss = errors.New("no recording")
	// ErrBudget means that the budget is spent. It stops the run.
	ErrBudget = errors.New("budget spent")
	// ErrFatal means that no later call can succeed either: a bad key, an
	// unknown model, spent credit or a bad setting. It stops the run.
	ErrFatal = errors.New("model calls cannot succeed")
	// ErrUnknownModel is the ErrFatal of a model that the provider lacks or has shut down.
	ErrUnknownModel = fmt.Errorf("%w: unknown model", ErrFatal)
)

// Stops reports whether err makes the rest of a run pointless.
func Stops(err error) bool { return errors.Is(err, ErrFatal) || errors.Is(err, ErrBudget) }

// Blocks reports whether err wraps any of the errors above.
func Blocks(err error) bool { return Stops(err) || errors.Is(err, ErrMiss) }
