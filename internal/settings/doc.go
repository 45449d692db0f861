// Package settings reads ragtest's environment variables. Nothing is cached,
// so that Go's test cache and t.Setenv both see every use.
package settings
