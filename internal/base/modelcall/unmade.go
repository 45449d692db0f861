package modelcall

import "sync/atomic"

var unmade atomic.Int64

// NoteUnmade says that a run outside any test left out calls that it would
// make if all went well. Such a run cannot know whose recordings those are.
func NoteUnmade() { unmade.Add(1) }

// WatchUnmade returns a function that reports whether [NoteUnmade] has been called since.
func WatchUnmade() func() bool {
	before := unmade.Load()
	return func() bool { return unmade.Load() != before }
}
