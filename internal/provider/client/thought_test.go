package client_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/provider/client"
)

func TestStrip(t *testing.T) {
	for text, want := range map[string]string{
		" Noon. ":                                 "Noon.",
		"\n<think>Hm.</think>\n\nNoon.":           "Noon.",
		"<THINK>a</THINK> <think>b</think>Noon.":  "Noon.",
		"Hm.\n</think>Noon.":                      "Noon.",
		"Hm.</think>\nNoon.":                      "Noon.",
		"◁think▷Hm.◁/think▷Noon.":                 "Noon.",
		"<think>Never done":                       "",
		"The </think> tag ends it.":               "The </think> tag ends it.",
		"Write this:\n<think>\nx\n</think>\nDone": "Write this:\n<think>\nx\n</think>\nDone",
	} {
		assert.Equal(t, want, client.StripThought(text), text)
	}
}
