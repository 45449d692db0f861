package defaultmodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/base/settings"
)

// Recordings is the folder of one top-level test.
type Recordings interface {
	// ChatModels yields the model that each recorded chat request asked for.
	ChatModels() iter.Seq[string]
	// Path returns where a file of the folder is, and how messages name it.
	Path(name string) (path, shown string)
}

// Choice is one top-level test's default model, for one run of that test.
type Choice struct {
	test       string
	recordings Recordings
	told       atomic.Bool // the test's log has the notice

	mu sync.Mutex

	// What the folder held before this run added to it.
	loaded     bool
	hadEarlier bool
	hadCurrent bool // looked for only until the earlier model is found
	pin        pin
	pinErr     error

	// atOpenAI is fixed on first use, so that a judge's ID and its calls agree.
	atOpenAI string

	// What this run did.
	answeredEarlier bool // some call got a reply from the earlier model
	recordedEarlier bool // and the code named no model for it
	kept            bool // the earlier model was used because of the recordings
	moving          bool // RAGTEST_MODEL asked for the current model instead
	movingElsewhere bool // on an endpoint other than OpenAI's
}

// NewChoice reads nothing: tests that name their models never pay for a look
// at the recordings, unless they name the earlier default.
func NewChoice(test string, recordings Recordings) *Choice {
	return &Choice{test: test, recordings: recordings}
}

// load needs c.mu.
func (c *Choice) load() {
	if c.loaded {
		return
	}
	c.loaded = true
	c.pin, c.pinErr = readPin(c.recordings)
	for model := range c.recordings.ChatModels() {
		if model == earlier {
			c.hadEarlier = true
			return
		}
		c.hadCurrent = c.hadCurrent || model == current
	}
}

func (c *Choice) model(atOpenAI bool) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	switch {
	case c.pin.covers(atOpenAI):
		return c.pin.Model
	case !atOpenAI:
		// Under replay no endpoint is asked, so only the recordings matter.
		if mode, _ := settings.CurrentMode(); mode == settings.Replay && c.hadOnlyCurrent() {
			return current
		}
		return earlier
	case c.atOpenAI != "":
	case c.hadEarlier || c.recordedEarlier:
		c.atOpenAI = earlier
	default:
		c.atOpenAI = current
	}
	return c.atOpenAI
}

func (c *Choice) hadOnlyCurrent() bool { return c.hadCurrent && !c.hadEarlier }

// FinishMove makes the current model the test's default, if this run was the
// move that [Choice.Notice] describes. Call it after a complete, passing run
// under RAGTEST_MODE=prune, once any pruning is done.
func (c *Choice) FinishMove() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.moving || c.pin.covers(!c.movingElsewhere):
		return nil
	case c.movingElsewhere:
		return c.setPin(pin{Model: current, EveryEndpoint: true})
	}
	// Some are left if only subtests made clients, or if other code names the model.
	for model := range c.recordings.ChatModels() {
		if model == earlier {
			return c.setPin(pin{Model: current})
		}
	}
	return nil
}

// setPin needs c.mu.
func (c *Choice) setPin(p pin) error {
	if c.pinErr != nil {
		return c.pinErr
	}
	if err := p.write(c.recordings); err != nil {
		return err
	}
	c.pin = p
	return nil
}

const (
	pinFile    = "default-model.json"
	pinVersion = 1
)

// pin states a test's default. It is stored only where the recordings alone
// would suggest the wrong one. The zero pin stands for no file.
type pin struct {
	Version       int    `json:"version"`
	Model         string `json:"model"`
	EveryEndpoint bool   `json:"every_endpoint,omitempty"` // not only OpenAI's own
}

func (p pin) covers(atOpenAI bool) bool { return p.Model != "" && (atOpenAI || p.EveryEndpoint) }

func readPin(in Recordings) (pin, error) {
	path, shown := in.Path(pinFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return pin{}, nil
	}
	var p pin
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	}
	switch {
	case p.Version > pinVersion:
		return pin{}, fmt.Errorf("%s was written by a newer ragtest: its format is version %d, and this one reads version %d; upgrade ragtest",
			shown, p.Version, pinVersion)
	case err == nil && (p.Version < 1 || p.Model == ""):
		err = errors.New(`it needs a "version" and a "model"`)
	}
	if err != nil {
		return pin{}, fmt.Errorf("%s is damaged (%w); restore it, or delete it to go by the recordings", shown, err)
	}
	return p, nil
}

func (p pin) write(in Recordings) error {
	path, shown := in.Path(pinFile)
	p.Version = pinVersion
	data, err := json.MarshalIndent(p, "", "  ")
	if err == nil {
		err = atomicfile.Write(path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", shown, err)
	}
	return nil
}
