// Package fake is a scripted model provider for tests. It is no model: it
// echoes, and makes up vectors from the length of their text.
package fake
