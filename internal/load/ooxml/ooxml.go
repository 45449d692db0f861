// Package ooxml holds what the readers of Office's zipped formats share.
package ooxml

import (
	"bytes"
	"encoding/xml"
	"path"
	"strings"
)

// Limits on what a file may expand to.
const (
	minUnzipped = 32 << 20 // allowed whatever the ratio
	maxUnzipped = 256 << 20
	maxRatio    = 100 // of unzipped to zipped
)

// UnzipLimit is the size that a file may expand to.
func UnzipLimit(zipped int) int64 { return min(max(maxRatio*int64(zipped), minUnzipped), maxUnzipped) }

// IsCompoundFile recognises the container of .doc and .xls, in which Office
// also keeps a newer file that has a password.
func IsCompoundFile(data []byte) bool { return bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) }

// PartName is the one spelling of a part's name, however a writer spelled it.
func PartName(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Clean(strings.ReplaceAll(name, `\`, "/")), "/"))
}

// Attr returns an attribute by its local name, which strict and transitional files share.
func Attr(attrs []xml.Attr, name string) string {
	for _, a := range attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
