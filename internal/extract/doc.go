// Package extract picks the sentences of some passages that answer a question.
package extract
