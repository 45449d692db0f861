// Package verdict reads a judge's scores out of a model's reply. It forgives
// any slip that leaves one reading, and guesses at nothing.
package verdict
