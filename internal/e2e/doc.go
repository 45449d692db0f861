// Package e2e checks what only a real test binary shows: exit status, -run,
// the test deadline and Go's test cache. The binary is built from ./scenario.
package e2e
