// Package doccheck has only tests, which keep the manual true to the code.
package doccheck
