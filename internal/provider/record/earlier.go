package record

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// HoldsOtherShape reports whether a request that is not shaped like a model
// call is to replay all the same, because the first release recorded it for its path.
func (f *Folder) HoldsOtherShape(req *http.Request) bool {
	asked := api.Of(req)
	if mode, _ := settings.CurrentMode(); !asked.Operation.InFirstRelease() || mode == settings.Refresh {
		return false
	}
	id := identify(asked, modelcall.Attempt(req.Context()), asked.Body)
	return f.holds(id) || id.earlier != nil && f.holds(*id.earlier)
}

// warnOfOtherShape is for a replay that [Folder.HoldsOtherShape] allowed.
func (x *exchange) warnOfOtherShape() {
	x.meter.Warn(fmt.Sprintf("a request to /%s replayed, though it does not look like a model call. If it goes to the service under test, "+
		"which then was not asked, delete its recordings: %s", x.asked.Operation, filepath.Join(x.Folder.shown, filePrefix(x.asked.Operation)+"*.json")))
}

// holdsSeparately reports whether an inseparable batch is to replay from what
// the first release recorded for each of its inputs.
func (x *exchange) holdsSeparately(whole identity, inputs []identity) bool {
	if r, _ := x.Folder.load(whole, false); r != nil || x.mode == settings.Refresh {
		return false
	}
	missing := slices.ContainsFunc(inputs, func(id identity) bool {
		r, _ := x.Folder.load(id, true)
		return r == nil
	})
	if !missing {
		x.meter.Warn(fmt.Sprintf("embeddings of model %q were recorded one by one, though with the request's options they may depend on the list "+
			"or the encoding; record them anew with RAGTEST_MODE=refresh", x.asked.Model))
	}
	return !missing
}
