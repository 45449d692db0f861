package record

import (
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// miss explains a request that may not be asked. Either it is recorded but due
// for a refresh, or its file is damaged, or it has none.
func (x *exchange) miss(id identity, recorded bool, damage error) error {
	why, how := "no endpoint is set", "give the SDK a key or a base URL"
	switch {
	case api.HasPlaceholder(x.req):
		why, how = "its key is evaltest.PlaceholderKey", "give the SDK a real key"
	case x.asked.FromEnvironment():
		how = "set OPENAI_API_KEY or OPENAI_BASE_URL"
	case hasEndpoint(x.req):
		how = "make sure that the server is up"
	}
	if recorded {
		return api.Errorf(modelcall.ErrMiss, "RAGTEST_MODE=refresh needs an endpoint: %s", how)
	}
	if x.mode == settings.Replay {
		why, how = "RAGTEST_MODE is replay", how+", unset RAGTEST_MODE"
	}
	how = fmt.Sprintf("To record it, %s, run %s, and commit %s.", how, gotest.Command(x.Folder.test), x.Folder.shown)
	if damage != nil {
		return api.Errorf(modelcall.ErrMiss, "%s, and %s.\n%s", safetext.Line(damage.Error()), why, how)
	}

	id.Request = api.SecretsOf(x.req).InReplies.Bytes(id.Request) // before any of it is cut short
	lines := []string{fmt.Sprintf("no recording of this %s request, and %s.", id.Operation, why)}
	other := x.Folder.elsewhere(id.fileName())
	if other != "" && x.Folder.borrow(id, x.Folder.serverOf(x.req), x.batch != nil, false) != nil {
		return api.Errorf(modelcall.ErrMiss, "%s\nAnother test has its reply. To copy that at no cost, unset RAGTEST_MODE, run %s, and commit %s.",
			lines[0], gotest.Command(x.Folder.test), x.Folder.shown)
	}
	if other != "" {
		lines = append(lines, fmt.Sprintf("Another test has %s, which is not known to be this server's reply. If it is, copy it to %s.", safetext.Line(other), x.Folder.shown))
	}
	comparison, reordered := x.compare(id)
	lines = append(append(lines, comparison...), how)
	switch {
	case reordered:
	case x.asked.MayBeService():
		lines = append(lines, api.ServiceAdvice)
	case x.asked.Task == api.Generate:
		lines = append(lines, "A remote system whose answers vary cannot replay: save its answers and load them with evaltest.Answers.")
	}
	return api.Errorf(modelcall.ErrMiss, "%s", strings.Join(lines, "\n"))
}

// compare says how id differs from the recording that is most like it.
func (x *exchange) compare(id identity) (lines []string, reordered bool) {
	now := leaves(id)
	for _, name := range x.Folder.anagramsOf(id.Operation, now) {
		r, err := x.Folder.read(name)
		if err != nil {
			continue
		}
		if was := x.leavesAsAsked(r); onlyReordered(was, now) {
			return append([]string{
				fmt.Sprintf("It differs from %s only in the order of its passages, as when the same contexts come in another order.", name),
				"Vector stores break ties at random: sort results of equal score by ID, so that every run sends one order.",
			}, changes(was, now)...), true
		}
	}
	near := x.Folder.nearestTo(id.Operation, now)
	if near == nil {
		return []string{fmt.Sprintf("Nothing of its kind is recorded in %s yet.", x.Folder.shown)}, false
	}
	return append([]string{fmt.Sprintf("Against the nearest, %s:", near.fileName())}, changes(x.leavesAsAsked(near), now)...), false
}

// leavesAsAsked returns the leaves of r, less a deployment that the request could not name.
func (x *exchange) leavesAsAsked(r *recording) map[string]string {
	id := r.identity
	if x.anyDeployment() {
		id.Deployment = ""
	}
	return leaves(id)
}
