package golden_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/ragtest/ragtest/golden"
)

func ExampleLoad() {
	// A spreadsheet's export, with a title, semicolons and no IDs.
	pairs, err := golden.Load("testdata/sheet.csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs[0].ID)
	fmt.Println(pairs[0].ExpectedAnswer, pairs[0].Meta)
	// Output:
	// which-locker-holds-lost-property-b71d64617809
	// 007 map[Owner:front desk]
}

func ExampleColumns() {
	columns := golden.Columns{Question: "Frage", ExpectedAnswer: "Antwort"}
	pairs, err := columns.Load("testdata/german.csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs[0].Question, pairs[0].ExpectedAnswer)
	// Output: Wann öffnet der Lesesaal? Um neun.
}

func ExampleLoadDocs() {
	docs, err := golden.LoadDocs("testdata/library")
	if err != nil {
		log.Fatal(err)
	}
	for _, doc := range docs {
		fmt.Printf("%s %q\n", doc.ID, doc.Text)
	}
	// Output:
	// loans.md "# Loans\n\nA late book costs 20 cents a day.\n"
	// rooms/reading.html "# Reading room\n\nIt opens at nine.\n"
}

func ExampleCorpus() {
	corpus := golden.Corpus{Exclude: []string{"*.png", "rooms"}}
	docs, err := corpus.LoadDocs("testdata/library")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(docs), docs[0].ID)
	// Output: 1 loans.md
}

func ExampleCorpus_site() {
	docs, err := golden.Corpus{Site: true}.LoadDocs("testdata/site")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %q %v\n", docs[0].ID, docs[0].Text, docs[0].Meta)
	// Output: docs/loans.md "# Loans\n\nWarning:\n\nA late book costs 20 cents a day.\n" map[owner:front desk title:Loans]
}

func ExampleReader() {
	firstLine := func(data []byte) (string, error) {
		line, _, _ := strings.Cut(string(data), "\n")
		return line, nil
	}
	corpus := golden.Corpus{Include: []string{"*.md"}, Readers: map[string]golden.Reader{".md": firstLine}}
	docs, err := corpus.LoadDocs("testdata/library")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(docs[0].Text)
	// Output: # Loans
}
