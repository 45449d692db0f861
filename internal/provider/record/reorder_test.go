package record

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/provider/api"
)

var samplePassages = map[string][]string{
	"sentences": {
		"The ferry leaves at noon. It takes 40 minutes.", "The ferry takes 12 cars, and no lorries.",
		"Tickets cost 5 euros at the kiosk. Children ride free.", "The café on deck 2 opens at dawn.",
	},
	"cut anywhere": {
		"the ferry leaves at noon and takes about", "the ferry has room for twelve cars. On Sundays",
		"cost five euros at the kiosk by the", "deck opens at dawn, and closes when the last",
	},
	"with lists and footnotes": {
		"# Boarding\n\n1. Show your ticket.\n2. Park on deck.\n", "Dogs ride free [2] on every crossing.",
		"Fares\n\nAdults pay five euros; children pay two.", "The café on deck opens at dawn.\n",
	},
	"Chinese": {"渡轮中午出发。全程四十分钟。", "渡轮可载十二辆汽车。", "票价五欧元。", "咖啡厅黎明开门。"},
}

// joins are a context's format, with its number and its text, and a separator.
var joins = [][2]string{
	{"%[2]s", "\n"}, {"%[2]s", "\n\n"}, {"%[2]s", " "}, {"%[2]s", "\n---\n"}, {"%[2]s", " | "}, {"- %[2]s", "\n"}, {"<doc>%[2]s</doc>", ""},
	{"[%d] %s", "\n\n"}, {"[%d] %s", "\n"}, {"[%d] %s", " "}, {"[%d] %s", "\n---\n"}, {"%d. %s", "\n"}, {"%d) %s", " "}, {"(%d) %s", " "},
	{"Source %d: %s", "\n\n"}, {"Context %d:\n%s", "\n\n"}, {"Document %d (a.md): %s", "\n"}, {"### Document %d\n%s", "\n\n"}, {"<doc id=\"%d\">\n%s\n</doc>", "\n"},
}

func joined(join [2]string, contexts []string) string {
	items := make([]string, len(contexts))
	for i, text := range contexts {
		items[i] = fmt.Sprintf(join[0], i+1, text)
	}
	return strings.Join(items, join[1])
}

func reorderedBodies(was, now string) bool {
	return onlyReordered(leaves(identity{Request: []byte(was)}), leaves(identity{Request: []byte(now)}))
}

func TestReorderedPrompts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, frame := range []string{"%s", "Use only this. Context: %s Question: when?", "资料：%s\n何时？", "Rules:\n1. Be brief.\n2. Cite.\n\n%s\n\nWhen does it leave?"} {
		for kind, contexts := range samplePassages {
			for _, join := range joins {
				body := func(contexts []string) string {
					return `{"contents":[{"parts":[{"text":` + string(api.Marshal(fmt.Sprintf(frame, joined(join, contexts)))) + `}]}]}`
				}
				name := fmt.Sprintf("%q %s %q", frame, kind, join)
				for range 12 {
					was := contexts[:2+random.IntN(3)]
					now := slices.Clone(was)
					random.Shuffle(len(now), func(i, j int) { now[i], now[j] = now[j], now[i] })
					if !assert.Equal(t, !slices.Equal(was, now), reorderedBodies(body(was), body(now)), "%s: %q", name, now) {
						break
					}
					at := random.IntN(len(now))
					for _, other := range []string{"Pets stay in the car.", now[at] + " Not today.", now[(at+1)%len(now)]} {
						assert.False(t, reorderedBodies(body(was), body(slices.Replace(slices.Clone(now), at, at+1, other))), "%s: %q", name, other)
					}
				}
			}
		}
	}
}

func TestTheSameWordsAreNotAlwaysTheSameContexts(t *testing.T) {
	was := []string{"Adults pay 5 euros and children pay 2 at the kiosk.", "The ferry from Calais to Dover takes 90 minutes."}
	for _, now := range [][]string{
		{was[0], "The ferry from Dover to Calais takes 90 minutes."},
		{"The ferry from Dover to Calais takes 90 minutes.", was[0]},
		{"Adults pay 2 euros and children pay 5 at the kiosk.", was[1]},
		{"Adults pay 90 euros and children pay 2 at the kiosk.", "The ferry from Calais to Dover takes 5 minutes."},
	} {
		for _, join := range joins {
			assert.False(t, textReordered(joined(join, was), joined(join, now)), "%q %q", join, now)
		}
	}
	assert.False(t, textReordered("[1] Open: Monday. Closed: Sunday.", "[1] Open: Sunday. Closed: Monday."))
	assert.False(t, textReordered("Adults: 14 euros\nChildren: 8 euros", "Adults: 8 euros\nChildren: 14 euros"))
}

func TestReorderedLists(t *testing.T) {
	for shape, want := range map[string]bool{
		`{"query":"q","documents":[%q,"c",%q]}`:                                             true,
		`{"documents":[{"id":"doc_0","text":%q},{"id":"doc_1","text":%q}]}`:                 true,
		`{"messages":[{"content":[{"text":"Read."},{"text":"[1] %s"},{"text":"[2] %s"}]}]}`: true,
		`{"messages":[{"role":"system","content":%q},{"role":"system","content":%q}]}`:      true,
		`{"query":%q,"documents":[%q,"c"]}`:                                                 false,
		`{"documents":["gate 1 is %s","gate 2 is %s"]}`:                                     false,
	} {
		assert.Equal(t, want, reorderedBodies(fmt.Sprintf(shape, "open", "shut"), fmt.Sprintf(shape, "shut", "open")), shape)
	}
	assert.True(t, reorderedBodies(`{"documents":[{"text":"a","title":"A"},{"text":"b"}]}`, `{"documents":[{"text":"b"},{"text":"a","title":"A"}]}`))
	assert.False(t, reorderedBodies(`{"top_n":1,"documents":["a","b"]}`, `{"top_n":2,"documents":["b","a"]}`))
	assert.False(t, reorderedBodies(`{"documents":["a","b"]}`, `{"top_n":2,"documents":["b","a"]}`))
}
