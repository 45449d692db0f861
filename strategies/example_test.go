package strategies_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ragtest/ragtest/strategies"
)

func Example() {
	ctx := context.Background()
	text := "Boats leave at six.\n\nTickets are sold at the pier. Dogs ride free on weekdays."

	doc := strategies.Document{ID: "ferry.txt", Text: text}
	chunks, err := strategies.Recursive{Size: 40}.Chunk(ctx, doc)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range chunks {
		fmt.Printf("%s[%d:%d] %q\n", c.Doc, c.Start, c.End, c.Text)
	}
	// Output:
	// ferry.txt[0:19] "Boats leave at six."
	// ferry.txt[21:50] "Tickets are sold at the pier."
	// ferry.txt[51:78] "Dogs ride free on weekdays."
}

func show(c strategies.Chunker, text string) {
	chunks, err := c.Chunk(context.Background(), strategies.Document{Text: text})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range chunks {
		fmt.Printf("%q\n", c.Text)
	}
}

func ExampleFixed() {
	show(strategies.Fixed{Size: 10, Overlap: 4}, "abcdefghijklmnopqrstuv")
	// Output:
	// "abcdefghij"
	// "ghijklmnop"
	// "mnopqrstuv"
}

func ExampleToken() {
	show(strategies.Token{Size: 4}, "The boat sails at six every day.")
	// Output:
	// "The boat sails at"
	// " six every day."
}

func ExampleRecursive() {
	goSource := strategies.Recursive{Size: 30, Separators: []string{"\nfunc ", "\ntype "}}
	show(goSource, "func sail() {}\nfunc moor() {\n\n\ttie()\n\n}\n")
	// Output:
	// "func sail() {}"
	// "func moor() {\n\n\ttie()\n\n}"
}

func ExampleSentence() {
	show(strategies.Sentence{Size: 45}, "We left late. Dr. Ibarra paid 4.75 for\nplums. 船は七時に出ます。")
	// Output:
	// "We left late. Dr. Ibarra paid 4.75 for\nplums."
	// "船は七時に出ます。"
}

func ExampleMarkdown() {
	doc := strategies.Document{Text: "# Ferry\n\nBoats leave at six.\n\n## Setup\n\n```sh\n# pick a route\nferry north\n```\n"}
	chunks, err := strategies.Markdown{}.Chunk(context.Background(), doc)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range chunks {
		fmt.Printf("%s %q\n", c.Headings, c.Text)
	}
	// Output:
	// [Ferry] "# Ferry\n\nBoats leave at six."
	// [Ferry Setup] "## Setup\n\n```sh\n# pick a route\nferry north\n```"
}

func ExampleSemantic() {
	show(strategies.Semantic{}, "Bread is baked on board. The bread dough rises by the oven. A hot oven gives bread its crust. "+
		"Engines are serviced monthly. Each engine burns diesel. An engine's diesel filter lasts a year.")
	// Output:
	// "Bread is baked on board. The bread dough rises by the oven. A hot oven gives bread its crust."
	// "Engines are serviced monthly. Each engine burns diesel. An engine's diesel filter lasts a year."
}

func ExampleTokenizer() {
	inTokens := strategies.Sentence{Size: 12, Tokenizer: strategies.CL100K()}
	show(inTokens, "Boats leave at six. Dogs ride free. Tickets are sold at the pier.")
	// Output:
	// "Boats leave at six. Dogs ride free."
	// "Tickets are sold at the pier."
}

func ExampleFromSplitter() {
	byParagraph := strategies.FromSplitter(func(text string) ([]string, error) {
		return strings.Split(text, "\n\n"), nil
	})
	chunks, err := byParagraph.Chunk(context.Background(), strategies.Document{Text: "Mind the gap.\n\nMind the gap."})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range chunks {
		fmt.Println(c.Start, c.End, c.Text)
	}
	// Output:
	// 0 13 Mind the gap.
	// 15 28 Mind the gap.
}
