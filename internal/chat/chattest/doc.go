// Package chattest scripts an OpenAI-compatible server for tests, in memory.
package chattest
