// Package grade scores an answer without a model. Rules find definite faults;
// the rest is three small linear models, whose weights ./fit computes.
package grade
