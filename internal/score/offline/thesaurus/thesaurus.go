// Package thesaurus looks up English stems in an extract of Princeton
// University's WordNet 3.0, whose licence heads wordnet.txt. The command in
// ./gen writes that file.
package thesaurus

import (
	_ "embed" // the extract
	"strings"
)

// Each line is "stem class+frequency related... [! opposite...]". The lines are
// sorted, so they are searched in place and nothing is loaded.
//
//go:embed wordnet.txt
var extract string

// Class is the part of speech that a stem most often has.
type Class byte

// The classes.
const (
	Unlisted  Class = 0
	Thing     Class = 'n' // a noun for something that can be seen, had or suffered
	Notion    Class = 'c' // any other noun
	Verb      Class = 'v'
	Adjective Class = 'a'
	Adverb    Class = 'r'
)

// Entry is what is known of a stem.
type Entry struct {
	Class     Class
	Frequency int      // 0 to 9; each step doubles it
	Related   []string // synonyms, derived and slightly broader words
	Opposite  []string
}

// Lookup returns the entry of a Snowball stem, or the zero Entry.
func Lookup(stem string) Entry {
	for rest := extract; rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		switch head, fields, _ := strings.Cut(line, " "); {
		case head < stem || line[0] == '#':
			rest = after
		case head > stem:
			rest = rest[:start]
		default:
			related, opposite, _ := strings.Cut(fields[2:], "!")
			return Entry{Class(fields[0]), int(fields[1] - '0'), strings.Fields(related), strings.Fields(opposite)}
		}
	}
	return Entry{}
}

// Source returns the whole extract, for a checksum.
func Source() string { return extract }
