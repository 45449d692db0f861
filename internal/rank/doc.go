// Package rank orders scored items the same way on every run.
package rank
