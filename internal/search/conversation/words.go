package conversation

import (
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// fillers are the terms of English that keep a conversation going and name no subject.
var fillers = wordSet(terms.Term, `
	about also then else more much many any some other so but if there they them their he she him his her me
	can could would should will have has had tell know mean explain please thanks thank ok okay yes hi hello sorry`)

// openers continue the last turn if a question starts with one.
var openers = wordSet(terms.Fold, `and or but also then und oder aber et mais y pero e а и 那`)

// pronouns stand for something in an earlier turn. A word that means something
// else in another language is left out.
var pronouns = wordSet(terms.Fold, `
	its they them their this that these those he she him his her same
	dies dafür davon damit dazu dort ça cela eso esto ello isso
	он она оно они его её это 它 他 她 这 這 呢 それ その`)

func wordSet(form func(word string) string, list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[form(word)] = true
		}
		return set
	})
}

// pointsBack reports whether a question opens as "And" or "What about" do, or has a pronoun.
func pointsBack(question string) bool {
	var words []string
	for word := range terms.Words(question) {
		words = append(words, terms.Fold(word))
	}
	if len(words) > 1 && (openers()[words[0]] || words[1] == "about") {
		return true
	}
	telling := 0 // words so far
	for i, word := range words {
		switch {
		case word == "it": // but in "is it possible to" it stands for what follows
			if !slices.Contains(words[i:min(i+3, len(words))], "to") {
				return true
			}
		case pronouns()[word]: // but in "How did Tesla finance his work?" the subject came first
			if telling < SubjectTerms || i == len(words)-1 {
				return true
			}
		default:
			telling += len(TellingTerms(word))
		}
	}
	return false
}
