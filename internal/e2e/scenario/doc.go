// Package scenario holds tests as a user would write them. SCENARIO in the
// environment says what is wrong with the system, and package e2e checks the outcome.
package scenario
