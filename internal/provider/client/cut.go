package client

import (
	"math/bits"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

const smallestContext = 1024

// noteCutPrompt tells the meter if the server counted too few tokens to have
// read all of r. Ollama drops what does not fit, and tells only its log.
func (r Request) noteCutPrompt(meter *modelcall.Meter, resp openai.ChatCompletionResponse) {
	found := cutOf(estimateTokens(r.text()), resp.Usage.PromptTokens, resp.SystemFingerprint == "fp_ollama")
	if found != notCut {
		meter.Warn("the server counted far fewer prompt tokens than were sent to " + safetext.Line(r.Model) +
			", so it may have cut the prompt: raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH) or retrieve less")
	}
	if found == surelyCut {
		meter.NoteCutPrompt()
	}
}

// cut is what a server's count of a prompt's tokens shows.
type cut int

const (
	notCut     cut = iota
	perhapsCut     // the estimate may be high, or the server may leave cached tokens out
	surelyCut
)

func cutOf(estimate, counted int, ollama bool) cut {
	farFewer := counted > 0 && estimate >= smallestContext && counted < estimate*2/3
	switch {
	// The estimate of real text is less than a fifth too high.
	case farFewer && ollama, estimate > counted*6/5 && (leftByCut(counted, 512) || leftByCut(counted, 500)):
		return surelyCut
	case farFewer, estimate > counted && nearPowerOfTwo(counted):
		return perhapsCut
	}
	return notCut
}

// leftByCut reports whether a window of an even number of steps leaves this
// many tokens of a longer prompt. Older versions of Ollama fill the window.
// Newer ones keep the first 4 or 5 tokens, and fill half of the rest.
func leftByCut(counted, step int) bool {
	full, half := counted%(2*step), counted%step
	return counted >= step && (full == 0 || full == 2*step-1 || half == 2 || half == 3)
}

// nearPowerOfTwo reports whether a count is just at one of the commonest
// windows, or at half of one, and so needs less proof.
func nearPowerOfTwo(counted int) bool {
	if counted < smallestContext-8 {
		return false
	}
	window := 1 << (bits.Len(uint(counted+8)) - 1)
	return counted <= window+3
}

// estimateTokens errs low, and loads no tokenizer. Padding and rules of one
// repeated character cost few tokens, so repeats count once.
func estimateTokens(s string) int {
	fifths, last := 0, rune(-1)
	for _, r := range s {
		switch {
		case r == last:
		case r >= 0x2e80 && unicode.IsLetter(r): // Chinese, Japanese and Korean
			fifths += 3
		default:
			fifths++
		}
		last = r
	}
	return fifths / 5
}
