package harness

import (
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// Question is the one that [Call] asks.
const Question = "Do bicycles travel free?"

// Docs stands in for your corpus.
var Docs = []strategies.Document{
	{ID: "fares.md", Text: "A single ticket costs 8 euros, and a return ticket 14 euros."},
	{ID: "bicycles.md", Text: "Bicycles travel free on the car deck."},
	{ID: "dogs.md", Text: "Dogs are welcome on board if they stay on a lead."},
	{ID: "cafe.md", Text: "The cafe sells coffee, soup and sandwiches."},
}

// Questions stands in for your golden set. It names documents only by ID, so a
// retriever that loses the IDs cannot pass.
var Questions = []golden.Pair{
	{Question: Question, Sources: map[string]int{"bicycles.md": 1}},
	{Question: "How much is a return ticket?", Sources: map[string]int{"fares.md": 1}},
	{Question: "Are dogs welcome?", Sources: map[string]int{"dogs.md": 1}},
	{Question: "Who sells coffee?", Sources: map[string]int{"cafe.md": 1}},
}
