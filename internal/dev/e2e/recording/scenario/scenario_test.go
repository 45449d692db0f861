//go:build scenario

// Package scenario is the user's test that package recording runs as a process.
package scenario

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

func TestMain(m *testing.M) {
	if os.Getenv("QUESTIONS") == "" {
		return // not started by a scenario
	}
	// A replay has OpenAI's host in its URLs, and must not reach it even if it is broken.
	network := http.DefaultTransport.(*http.Transport)
	network.Proxy = nil
	network.DialContext = func(ctx context.Context, kind, address string) (net.Conn, error) {
		if to, _ := netip.ParseAddrPort(address); !to.Addr().IsLoopback() {
			panic("dialled " + address)
		}
		return new(net.Dialer).DialContext(ctx, kind, address)
	}
	m.Run()
	// The peak that the parent is told of can be its own, from before the exec.
	status, _ := os.ReadFile("/proc/self/status")
	fmt.Printf("%s\n", regexp.MustCompile(`VmHWM:.*`).Find(status))
}

func count(name string) int {
	n, _ := strconv.Atoi(os.Getenv(name))
	return n
}

// system gives the judge about 2,000 bytes for each question.
func system(name string) evaltest.SystemFunc {
	changed := os.Getenv("CHANGED")
	return func(_ context.Context, question string) (string, []string, error) {
		answer := name + " says that it leaves at noon."
		if changed == "all" || changed == name+" "+question {
			answer = name + " says that it leaves at dusk."
		}
		var contexts []string
		for i := range 5 {
			contexts = append(contexts, fmt.Sprintf("%s Page %d. %s", question, i, strings.Repeat("Each ferry leaves at noon, in any season. ", 8)))
		}
		return answer, contexts, nil
	}
}

func TestFerries(t *testing.T) {
	if dir := os.Getenv("CHDIR"); dir != "" {
		t.Chdir(dir)
	}
	suite := evaltest.Suite{Judge: judge.LLM{API: evaltest.OpenAI(t)}}
	for i := range count("QUESTIONS") {
		suite.Pairs = append(suite.Pairs, golden.Pair{
			ID: fmt.Sprint("q", i), Question: fmt.Sprintf("When does ferry %d leave?", i), ExpectedAnswer: "At noon.",
		})
	}
	systems := map[string]evaltest.System{}
	for i := range count("SYSTEMS") {
		name := fmt.Sprint("s", i)
		systems[name] = system(name)
	}
	for _, result := range suite.Compare(t, systems) {
		evaltest.Assert(t, result, evaltest.MeetsTargets())
	}
	if os.Getenv("PANIC") != "" {
		panic("as asked")
	}
}
