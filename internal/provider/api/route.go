package api

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Operation is a kind of model call. It is part of a recording's key and file name.
type Operation string

// Task is what a model does in a call.
type Task int

// The tasks.
const (
	Generate Task = iota
	Embed
	Rank
)

// route is one operation of an API.
type route struct {
	op     Operation
	ending string // of the path
	task   Task
	// modelIn returns the model that a path names before the ending. If
	// it is set, a path that names none is not the route's.
	modelIn func(path string) string
	// fits reports whether a request has the route's shape. It is nil where the path
	// leaves no doubt, and is not asked at a provider's own host.
	fits func(candidate) bool
	// read adds a reply or an event to a summary, if it is in the route's shape.
	// It is nil for the shapes of OpenAI and Anthropic, which gateways mix.
	read func(*summary, gjson.Result)
	// batch says how to record a request's inputs one by one, or returns nil.
	batch func(members) *Batch

	commonPath bool // services that are no model use it too, so the reply's shape counts as well
	anyReply   bool // the reply may be in a shape that no provider here has
	stateful   bool // a request may name an earlier reply, which the server may have dropped
}

// members are those of a request's body, by name.
type members map[string]gjson.Result

func (m members) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return m[name].Type != gjson.Null })
}

func (m members) get(path string) gjson.Result {
	if name, rest, nested := strings.Cut(path, "."); nested {
		return m[name].Get(rest)
	}
	return m[path]
}

// only reports whether m has no member but those named, with spaces between
// them. A service's own members, such as a session's ID, tell it from a model.
func (m members) only(names string) bool {
	allowed := strings.Fields(names)
	for name := range m {
		if !slices.Contains(allowed, name) {
			return false
		}
	}
	return true
}

// candidate is a request to a route's path.
type candidate struct {
	members
	req   *http.Request
	model string // from the body or the path
}

// namesModelAnd returns the fit of a route that also needs one of some members.
func namesModelAnd(names ...string) func(candidate) bool {
	return func(c candidate) bool { return c.model != "" && c.has(names...) }
}

// routes has the longest endings first, so that /chat/completions is not taken for /completions.
var routes = sync.OnceValue(func() []route {
	var all []route
	for _, p := range providers {
		all = append(all, p.routes...)
	}
	slices.SortStableFunc(all, func(a, b route) int { return len(b.ending) - len(a.ending) })
	return all
})

func routeOf(op Operation) route {
	if at := slices.IndexFunc(routes(), func(r route) bool { return r.op == op }); at >= 0 {
		return routes()[at]
	}
	return route{op: op, anyReply: op.isGateway()}
}

// routeAt returns the route that a request's path leads to, and the model that the path names.
func routeAt(req *http.Request) (r route, model string, ok bool) {
	path := strings.TrimRight(req.URL.Path, "/")
	// An Assistants thread has messages too, and posting one changes the thread.
	if req.Method != http.MethodPost || strings.Contains(path, "/threads/") {
		return route{}, "", false
	}
	for _, r := range routes() {
		before, found := strings.CutSuffix(path, r.ending)
		if !found {
			continue
		}
		if r.modelIn == nil {
			return r, azureDeployment(path), true
		}
		if model := r.modelIn(before); model != "" {
			return r, model, true
		}
	}
	return route{}, "", false
}

// InFirstRelease reports whether the first release recorded op. It
// knew a model call by its path alone.
func (op Operation) InFirstRelease() bool {
	return op == Chat || op == Embeddings || op == Responses || op == Messages
}
