// Command fit computes the offline judge's weights, and measures them on
// questions that were held out of the fit. From the repository's root:
//
//	RAGTEST_DATA=/path/to/data go run ./internal/grade/fit
package main
