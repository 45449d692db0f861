package api

import (
	"bytes"
	"encoding/json"
	"net/http"
)

// The content types of streams.
const (
	serverSentEvents = "text/event-stream"
	jsonLines        = "application/x-ndjson"
	awsEvents        = "application/vnd.amazon.eventstream"
)

// StreamType returns the content type of a reply that is not one JSON value.
func StreamType(body []byte) string {
	first, _, _ := bytes.Cut(bytes.TrimSpace(body), []byte("\n"))
	switch {
	case hasPrelude(body):
		return awsEvents
	case bytes.HasPrefix(first, []byte("data:")) || bytes.Contains(body, []byte("\ndata:")):
		return serverSentEvents
	case bytes.HasPrefix(first, []byte("{")) && json.Valid(first):
		return jsonLines
	}
	return http.DetectContentType(body)
}

// readEvents passes on the data of each server-sent event, and reports whether the last was whole.
func (s *summary) readEvents(stream []byte) (whole bool) {
	var data []byte // an event's data may go on in the next line
	for line := range bytes.Lines(stream) {
		rest, ok := bytes.CutPrefix(line, []byte("data:"))
		if !ok {
			continue
		}
		switch data = bytes.TrimSpace(append(data, rest...)); {
		case string(data) == "[DONE]":
			s.finished, data = true, nil
		case json.Valid(data):
			s.add(data)
			data = nil
		case s.route.op.isGateway() && !bytes.HasPrefix(data, []byte("{")): // an event of plain text
			s.text.Write(data)
			s.hasPayload, data = true, nil
		}
	}
	return len(data) == 0
}

// readLines passes on each line of JSON, and reports whether all were whole.
func (s *summary) readLines(stream []byte) (whole bool) {
	for line := range bytes.Lines(stream) {
		if line = bytes.TrimSpace(line); json.Valid(line) {
			s.add(line)
		} else if len(line) > 0 {
			return false
		}
	}
	return true
}
