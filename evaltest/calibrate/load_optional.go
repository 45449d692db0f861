package calibrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

// parseAccept reads one text or a list of them.
func parseAccept(raw json.RawMessage) (accept []string, _ error) {
	for _, item := range gjson.ParseBytes(raw).Array() {
		text, ok := scalar(json.RawMessage(item.Raw))
		if !ok || item.IsBool() {
			return nil, errors.New("accept is not read, since it is not a list of texts")
		}
		if strings.TrimSpace(text) != "" {
			accept = append(accept, text)
		}
	}
	return accept, nil
}

func parseHistory(raw json.RawMessage) (history []judge.Turn, _ error) {
	turns, err := dataset.HistoryInJSON(string(raw))
	if err != nil {
		return nil, fmt.Errorf("history is not read: %w", err)
	}
	for _, turn := range turns {
		history = append(history, judge.Turn(turn))
	}
	return history, nil
}
