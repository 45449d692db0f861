// Package terms turns text in any language into the terms that a lexical index
// matches, with no language setting. [Words] finds the words and [Term] reduces
// each to its stem, both going by the script of the characters. [Kinship]
// relates the terms that no stemmer brings together.
package terms
