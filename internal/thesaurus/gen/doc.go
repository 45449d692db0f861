// Command gen writes the thesaurus from WordNet 3.0, as Debian's packages
// wordnet-base and wordnet-sense-index install it:
//
//	go run ./internal/thesaurus/gen /usr/share/wordnet > internal/thesaurus/wordnet.txt
package main
