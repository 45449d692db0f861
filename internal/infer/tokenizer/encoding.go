package tokenizer

// An Encoding is a text, or a pair of texts, as a model reads it.
type Encoding struct {
	// IDs are the tokens, with the special ones that frame the texts.
	IDs []int32
	// Types has a token type for each ID, which tells the texts of a pair apart.
	Types []int32
	// Truncated reports that tokens were cut to fit the limit.
	Truncated bool
}
