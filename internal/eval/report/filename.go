package report

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// FileStem returns the start of a report's file names: the readable parts,
// then a hash of those and the hidden ones. The hash keeps apart names that
// differ only in case, in characters that are dropped, or beyond the cut.
func FileStem(readable []string, hidden ...string) string {
	var parts []string
	for _, part := range readable {
		words := strings.FieldsFunc(part, func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
		})
		if part = strings.Join(words, "_"); part != "" {
			parts = append(parts, part[:min(len(part), 40)])
		}
	}
	// No dot comes before the hash, so Windows cannot see a device such as "aux.".
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", readable, hidden))
	return strings.Join(append(parts, fmt.Sprintf("%x", sum[:6])), "-")
}
