package api

// Tokens is what a call used. Cached and CacheWrite are parts of Input.
type Tokens struct{ Input, Cached, CacheWrite, Output int }

type usage struct {
	Prompt        int          `json:"prompt_tokens"`
	Completion    int          `json:"completion_tokens"`
	Total         int          `json:"total_tokens"`
	PromptDetails cacheDetails `json:"prompt_tokens_details"`

	Input        int          `json:"input_tokens"`
	Output       int          `json:"output_tokens"`
	InputDetails cacheDetails `json:"input_tokens_details"`

	// Anthropic counts these apart from input_tokens.
	CacheRead     int `json:"cache_read_input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
}

type cacheDetails struct {
	Cached int `json:"cached_tokens"`
	Write  int `json:"cache_write_tokens"`
}

// update returns t raised to what u says: the counts in a stream are running totals.
func (u *usage) update(t Tokens) Tokens {
	if u == nil {
		return t
	}
	t.Input = max(t.Input, u.Prompt)
	if u.Prompt == 0 {
		t.Input = max(t.Input, u.Input+u.CacheRead+u.CacheCreation)
	}
	t.Output = max(t.Output, u.Completion, u.Output)
	if t.Input == 0 {
		t.Input = max(u.Total-t.Output, 0)
	}
	// Hidden reasoning is billed as output, and some servers show it only in the total.
	t.Output = max(t.Output, u.Total-t.Input)
	t.Cached = min(max(t.Cached, u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheRead), t.Input)
	t.CacheWrite = min(max(t.CacheWrite, u.PromptDetails.Write, u.InputDetails.Write, u.CacheCreation), t.Input-t.Cached)
	return t
}
