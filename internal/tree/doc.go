// Package tree parses JSON, YAML and Python literals into one kind of value,
// which keeps scalars as they were written and knows its line.
package tree
