package api

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"github.com/tidwall/gjson"
)

// A frame of AWS's event stream is a prelude (its own length, that of its
// headers, and a checksum), the headers, a payload and a checksum of it all.
const (
	preludeSize  = 12
	checksumSize = 4
)

func endsInChecksum(data []byte) bool {
	end := len(data) - checksumSize
	return crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:])
}

func hasPrelude(data []byte) bool {
	return len(data) >= preludeSize && endsInChecksum(data[:preludeSize])
}

// readFrames passes on the JSON in each frame, and reports whether all were whole.
func (s *summary) readFrames(stream []byte) (whole bool) {
	for hasPrelude(stream) {
		size, headersEnd := uint64(binary.BigEndian.Uint32(stream)), preludeSize+uint64(binary.BigEndian.Uint32(stream[4:]))
		if size > uint64(len(stream)) || headersEnd+checksumSize > size || !endsInChecksum(stream[:size]) {
			return false
		}
		headers, payload := stream[preludeSize:headersEnd], stream[headersEnd:size-checksumSize]
		stream = stream[size:]

		if kind := textHeader(headers, ":exception-type") + textHeader(headers, ":error-code"); kind != "" {
			s.errorObject = Marshal(map[string]string{"type": kind, "message": gjson.GetBytes(payload, "message").Str})
			continue
		}
		if vendor := gjson.GetBytes(payload, "bytes"); vendor.Exists() { // the vendor's own event, under invoke
			payload, _ = base64.StdEncoding.DecodeString(vendor.Str)
		}
		if payload = bytes.TrimSpace(payload); json.Valid(payload) {
			s.add(payload)
		}
	}
	return len(stream) == 0
}

// textHeader returns the value of a frame's header of the string type, or "".
func textHeader(headers []byte, name string) string {
	const stringType = 7
	_, rest, _ := bytes.Cut(headers, append(append([]byte{byte(len(name))}, name...), stringType))
	if len(rest) < 2 {
		return ""
	}
	return string(rest[2:min(len(rest), 2+int(binary.BigEndian.Uint16(rest)))])
}
