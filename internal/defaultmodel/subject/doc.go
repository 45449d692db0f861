// Package subject holds users' tests that name no model. The tests of package
// defaultmodel build them with the scenario tag and run them as a process.
package subject
