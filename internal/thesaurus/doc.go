// Package thesaurus looks up English stems in an extract of Princeton
// University's WordNet 3.0, whose licence heads wordnet.txt. The command in
// ./gen writes that file.
package thesaurus
