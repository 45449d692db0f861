package api

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// gatewayPrefix begins the operation of a route that the user has named.
const gatewayPrefix = "gateway"

func (op Operation) isGateway() bool { return strings.HasPrefix(string(op), gatewayPrefix) }

// Paths is the endings of a gateway's own routes, longest first.
type Paths []string

// ParsePaths takes endings as a user types them.
func ParsePaths(typed []string) (Paths, error) {
	var paths Paths
	for i, ending := range typed {
		switch ending = strings.Trim(strings.TrimSpace(ending), "/"); {
		case ending == "":
			return nil, fmt.Errorf("entry %d is empty, and would match every request", i+1)
		case strings.Contains(ending, "://"), strings.ContainsAny(ending, "?#*{} "): // not quoted: a URL may hold a key
			return nil, fmt.Errorf("entry %d is a URL or a pattern: want only the end of a path, such as /llm/generate", i+1)
		case ending[0] != ':':
			ending = "/" + ending
		}
		paths = append(paths, ending)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return len(b) - len(a) })
	return paths, nil
}

// endingOf returns the ending that req is posted to, or "".
func (p Paths) endingOf(req *http.Request) string {
	for _, ending := range p {
		if req.Method == http.MethodPost && strings.HasSuffix(strings.TrimRight(req.URL.Path, "/"), ending) {
			return ending
		}
	}
	return ""
}

// gatewayTarget stands for the rest of a gateway's URL, which may be all that
// names the model. It is a hash, since that may hold a key as well.
func gatewayTarget(req *http.Request, ending string) string {
	before := strings.TrimSuffix(strings.TrimRight(req.URL.Path, "/"), ending)
	rest := placeInPath().ReplaceAllString(before, "") + steering(req.URL.Query())
	if rest == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(rest))
	return fmt.Sprintf("path-%x", sum[:6])
}
