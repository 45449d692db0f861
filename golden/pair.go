package golden

// Pair is a question and what a good system does with it.
type Pair struct {
	ID             string
	Question       string
	ExpectedAnswer string     // empty: answer similarity is not measured
	Evidence       []Evidence // empty: evidence metrics are not measured
	Tags           []string
	Meta           map[string]string
}

// Evidence quotes a passage that answers a question.
type Evidence struct {
	Doc   string // the document's ID; empty means any document
	Text  string
	Start *int // a byte offset that picks one of several occurrences
}
