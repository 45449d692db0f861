package gate

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
)

// Scope is one call of a gate, within the calls of the gates around it.
type Scope struct {
	outer *Scope
	name  atomic.Pointer[string] // a user's gate tells it only when it returns
}

type scopeKey struct{}

// enter goes by the context, since that is what a user's gate hands on.
func enter(ctx context.Context) (context.Context, *Scope) {
	outer, _ := ctx.Value(scopeKey{}).(*Scope)
	s := &Scope{outer: outer}
	return context.WithValue(ctx, scopeKey{}, s), s
}

// leave ties the gate's outcome to its call.
func (s *Scope) leave(o Outcome) Outcome {
	s.name.Store(new(o.Name))
	o.Scope = s
	return o
}

// Name is such as `Tagged("leave"): NoRegression`. It is complete once the outermost gate has returned.
func (s *Scope) Name() string {
	var names []string
	for ; s != nil; s = s.outer {
		if name := s.name.Load(); name != nil {
			names = append(names, *name)
		}
	}
	slices.Reverse(names)
	// A gate that only passes on another's outcome has that one's name.
	return strings.Join(slices.Compact(names), ": ")
}

// Within reports whether s is outer, or a call inside it.
func (s *Scope) Within(outer *Scope) bool {
	return s != nil && (s == outer || s.outer.Within(outer))
}
