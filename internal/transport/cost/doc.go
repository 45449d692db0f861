// Package cost counts the tokens and dollars of model calls, and holds them
// to RAGTEST_BUDGET.
package cost
