package record

import (
	"fmt"
	"slices"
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
	if recorded {
		return api.Errorf(modelcall.ErrMiss, "RAGTEST_MODE=refresh needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL")
	}
	why, how := "no endpoint is set", "set OPENAI_API_KEY or OPENAI_BASE_URL"
	if !slices.Contains([]api.Operation{api.Chat, api.Embeddings, api.Responses}, id.Operation) {
		how = "give the SDK a key or a base URL"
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
	if near := x.Folder.nearestTo(id); near == nil {
		lines = append(lines, fmt.Sprintf("Nothing of its kind is recorded in %s yet.", x.Folder.shown))
	} else {
		lines = append(lines, fmt.Sprintf("Against the nearest, %s:", near.fileName()))
		lines = append(lines, changes(near.identity, id)...)
	}
	lines = append(lines, how)
	if id.Operation != api.Embeddings {
		lines = append(lines, "A remote system whose answers vary cannot replay: save its answers and load them with evaltest.Answers.")
	}
	return api.Errorf(modelcall.ErrMiss, "%s", strings.Join(lines, "\n"))
}
