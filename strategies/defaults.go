package strategies

// The sizes that a zero Size stands for.
const (
	defaultSize   = 800 // code points
	defaultTokens = 200
)
