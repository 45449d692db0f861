// Package subject is the user's test that package scenario runs as a process.
package subject
