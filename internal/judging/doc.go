// Package judging asks a judge that may panic, hang or return nonsense.
package judging
