package defaultmodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
)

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
