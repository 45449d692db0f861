// Package record replays model calls from files, and saves the replies to
// those that it has to pass on.
package record
