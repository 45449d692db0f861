package hub

import (
	"errors"
	"fmt"
)

// Every error of this package matches one of these, unless its context ended.
var (
	ErrName        = errors.New("bad model name")
	ErrSetting     = errors.New("bad setting")
	ErrNotFound    = errors.New("no such model")
	ErrMissingFile = errors.New("the model lacks a file")
	ErrDenied      = errors.New("access denied")
	ErrOffline     = errors.New("offline mode")
	ErrDownload    = errors.New("download failed")
	ErrCorrupt     = errors.New("corrupt file")
	ErrDisk        = errors.New("cannot use the disk")
)

func cannotWrite(err error) error {
	return fmt.Errorf("%w: %w; make room or allow writing there, or set HF_HUB_CACHE to another folder", ErrDisk, err)
}

func cannotRead(err error) error { return fmt.Errorf("%w: %w", ErrDisk, err) }
