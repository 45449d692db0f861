package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// server stands for where a reply came from. A key holds none, so that a test
// replays anywhere. But a test must not take the reply that another got from
// another server, least of all from a script.
type server string

const (
	anyServer  server = "any"   // for a run with no endpoint, which cannot tell
	testServer server = "test-" // begins one that a test started or mocked
)

// firstTemporaryPort is the lowest port that a system hands to a server which asks for any.
const firstTemporaryPort = 32768

// startEnv is the environment before any test has changed it.
var startEnv = slices.Sorted(slices.Values(os.Environ()))

// serverOf returns a hash of the place, and after a slash one of what may steer the request there.
func (f *Folder) serverOf(req *http.Request) server {
	if steering := api.SteeringOf(req); steering != "" {
		return f.placeOf(req) + "/" + digest(steering)
	}
	return f.placeOf(req)
}

// placeOf knows a server on a temporary port by the variable that gave the
// process its address. If there is none, a test started it.
func (f *Folder) placeOf(req *http.Request) server {
	place := api.PlaceOf(req)
	switch port, _ := strconv.Atoi(req.URL.Port()); {
	case f.mocked:
		return testServer + digest(f.test)
	case api.NeedsKey(req.URL.Hostname()) && !hasEndpoint(req):
		return anyServer
	case port >= firstTemporaryPort:
		at := slices.IndexFunc(startEnv, func(variable string) bool { return strings.Contains(variable, req.URL.Host) })
		if at < 0 {
			return testServer + digest(place+cmp.Or(f.listenerAt(port), f.test))
		}
		name, _, _ := strings.Cut(startEnv[at], "=")
		place = strings.Replace(place, ":"+req.URL.Port(), "="+name, 1)
	}
	return digest(place)
}

// listenerAt returns the number that Linux has for the socket on a port, or "".
// The port itself will not do: of 60 tests, two often get the same one in turn.
func (f *Folder) listenerAt(port int) string {
	const address, state, inode, listening = 1, 3, 9, "0A"
	known, ok := f.listeners.Load(port)
	if !ok {
		table, _ := os.ReadFile("/proc/net/tcp")
		known = ""
		for line := range strings.Lines(string(table)) {
			if row := strings.Fields(line); len(row) > inode && row[state] == listening && strings.HasSuffix(row[address], fmt.Sprintf(":%04X", port)) {
				known = row[inode]
			}
		}
		f.listeners.Store(port, known)
	}
	return known.(string)
}

func digest(text string) server {
	sum := sha256.Sum256([]byte(text))
	return server(fmt.Sprintf("%x", sum[:6]))
}

// networkIsMocked reports whether a test has put its own script behind every host.
func networkIsMocked() bool {
	_, standard := http.DefaultTransport.(*http.Transport)
	return !standard
}

func (s server) ofTest() bool { return strings.HasPrefix(string(s), string(testServer)) }

// mayHaveSent reports whether another test's recording can stand for a reply of s.
func (s server) mayHaveSent(r *recording) bool {
	place, steering, _ := strings.Cut(string(s), "/")
	_, steered, _ := strings.Cut(string(r.Server), "/")
	switch {
	case r.Server == "": // the first release named none, and a script's verdict could pass a gate
		return r.Vector != nil && !s.ofTest()
	case server(place) == anyServer:
		return !r.Server.ofTest() && steering == steered
	}
	return r.Server == s
}
