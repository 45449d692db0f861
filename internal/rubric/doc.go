// Package rubric holds the scale, weights and thresholds that gates,
// calibration and reports must agree on.
package rubric
