package entail

import (
	"regexp"
	"strings"
)

// identifier matches what must be copied to the letter: an address, a flag, a name
// with an underscore or a file's name. The model takes one of these for another.
var identifier = regexp.MustCompile(`(?:https?://|--[a-z]|[\w.+-]+@\w|\w*[A-Za-z0-9]_[A-Za-z0-9]|[\w-]*[A-Za-z]{2}\.[a-z]{2})[\w./:@%?=&#+-]*`)

// A spelling is the texts in which an identifier may be found.
type spelling struct {
	texts []string
	lower string // made when first needed
}

// firstMissing returns a claim's first identifier that none of the texts has, or "".
func (s *spelling) firstMissing(claim string) string {
	for _, name := range identifier.FindAllString(claim, -1) {
		if s.lower == "" {
			s.lower = strings.ToLower(strings.ReplaceAll(strings.Join(s.texts, "\n"), `\_`, "_"))
		}
		name = strings.TrimRight(name, "./:?-")
		bare := strings.ToLower(name)
		if _, address, ok := strings.Cut(bare, "://"); ok {
			bare = address
		} else {
			bare, _, _ = strings.Cut(bare, "=") // the value is the model's to check
		}
		if !strings.Contains(s.lower, strings.TrimPrefix(bare, "www.")) {
			return name
		}
	}
	return ""
}
