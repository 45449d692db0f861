package citation

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// name is a path, a web address, an ID or a title, without what writers are free about.
type name struct {
	host, query string   // of a web address
	path        []string // folded; the last has no extension
	extension   string
	isTitle     bool // it is known to be one, so it does not stand for a file of that name
}

var (
	// "#fees", ":12-20", ", p. 3", " (page 3)"
	placePattern     = regexp.MustCompile(`(?i)#[^ ]*$|(\.[a-z]+):L?\d[\dL:-]*$|[,:]? \(?(?:pp?\.|pages?|section|sec\.|§|chapter|lines?) ?\d.*$`)
	extensionPattern = regexp.MustCompile(`\.([a-zA-Z][a-zA-Z0-9]{0,3}|markdown|ipynb|jsonl)$`)
)

func parseName(text string) name {
	var n name
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "www.") {
		text = "https://" + text
	}
	if _, rest, found := strings.Cut(text, "://"); found {
		rest, _, _ = strings.Cut(rest, "#")
		rest, n.query, _ = strings.Cut(rest, "?")
		n.host, text, _ = strings.Cut(rest, "/")
		n.host, n.query = strings.TrimPrefix(strings.ToLower(n.host), "www."), withoutTracking(n.query)
	} else if strings.ContainsAny(text, "#: ") {
		text = placePattern.ReplaceAllString(text, "$1")
	}
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	if extension := extensionPattern.FindString(text[max(0, len(text)-len(".markdown")):]); extension != "" && extension != text {
		text, n.extension = strings.TrimSuffix(text, extension), strings.ToLower(extension[1:])
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' || r == '\\' }) {
		if part = fold(part); part != "" {
			n.path = append(n.path, part)
		}
	}
	if last := len(n.path) - 1; last >= 0 && n.path[last] == "index" && (last > 0 || n.host != "") {
		n.path = n.path[:last] // a folder's own page
	}
	return n
}

func withoutTracking(query string) string {
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(p string) bool { return strings.HasPrefix(p, "utm_") })
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

// fold makes "Refund_Policy" and "refund policy" equal.
func fold(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	for i, w := range words {
		words[i] = terms.Fold(w)
	}
	return strings.Join(words, " ")
}

func (n name) String() string {
	return n.host + "/" + strings.Join(n.path, "/") + "." + n.extension + "?" + n.query
}

// base returns the last part of the path, or "".
func (n name) base() string {
	if len(n.path) == 0 {
		return ""
	}
	return n.path[len(n.path)-1]
}

// fit is how well a cited name fits a known one.
type fit uint8

const (
	noFit  fit = iota
	longer     // it has folders that the known name lacks, so another document may fit better
	fits
)

func (n name) fit(known name) fit {
	if n.host != "" && known.host != "" {
		isHome := len(n.path) == 0 && n.query == ""
		if n.host == known.host && (isHome || slices.Equal(n.path, known.path) && (n.query == known.query || known.query == "")) {
			return fits
		}
		return noFit
	}
	// A site serves fees.md as fees.html.
	isPage := func(n name) bool { return n.extension == "" || strings.HasPrefix(n.extension, "htm") }
	shared := min(len(n.path), len(known.path))
	switch {
	case known.isTitle && (n.extension != known.extension || n.host != ""):
		return noFit
	case shared == 0, n.extension != known.extension && !isPage(n) && !isPage(known):
		return noFit
	case slices.Equal(n.path[len(n.path)-shared:], known.path[len(known.path)-shared:]):
		if len(n.path) > shared {
			return longer
		}
		return fits
	}
	return noFit
}

// bestFit returns how well a cited name fits the best of some.
func bestFit(cited name, known []name) fit {
	best := noFit
	for _, k := range known {
		best = max(best, cited.fit(k))
	}
	return best
}

var (
	digitsPattern = regexp.MustCompile(`\d+`)
	hexPattern    = regexp.MustCompile(`^[0-9a-f]{8}[0-9a-f ]*$`)
	datePattern   = regexp.MustCompile(`^(?:1[5-9]|20)\d\d(?: \d\d?| \d{4}){0,2}$|^\d\d? \d\d? \d{4}$`)
)

// shape returns what a made-up name would have in common with real ones: ".md" for "fees.md", and
// "kb 0" for "kb-1042". A title, a year and a date have none.
func (n name) shape() string {
	switch base := n.base(); {
	case n.host != "":
		return "://"
	case n.extension != "":
		return "." + n.extension
	case !strings.ContainsAny(base, "0123456789"), datePattern.MatchString(base):
		return ""
	case strings.Trim(base, "0123456789") == "":
		return strings.Repeat("0", len(base))
	case hexPattern.MatchString(base) && strings.ContainsAny(base, "abcdef"):
		return "hex"
	default:
		return digitsPattern.ReplaceAllString(base, "0")
	}
}
