package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/progress"
)

// Missing returns how many bytes [Snapshot.Download] would fetch.
func (s *Snapshot) Missing() (bytes int64) {
	for _, f := range s.files {
		if !exists(s.path(f.name)) {
			bytes += f.size - s.cache.received(f)
		}
	}
	return bytes
}

// Download brings the required files into Dir, saying their size first. What
// arrives is kept for the next call, whatever ends this one. It writes nothing
// if the cache is complete.
func (s *Snapshot) Download(ctx context.Context) error {
	if s.folder != "" {
		return nil
	}
	var total int64
	for _, f := range s.files {
		total += f.size
	}
	missing := s.Missing()
	if missing > 0 {
		c, err := s.connect(progress.Size(missing) + " of the model")
		if err != nil {
			return err
		}
		size := progress.Size(total)
		if resumed := total-missing > s.read; resumed && progress.Size(missing) != size {
			size = fmt.Sprintf("the last %s of %s", progress.Size(missing), size)
		}
		progress.Say("downloading %s (%s) from %s to %s", s.name, size, c.endpoint.Host, s.cache.root)
	}

	d := &download{Snapshot: s, clock: progress.Start(), total: total, missingAtStart: missing}
	for _, f := range s.files {
		if err := d.fetch(ctx, f); err != nil {
			if ctx.Err() != nil {
				return fmt.Errorf("the download stopped at %s of %s, and the next run resumes it: %w",
					progress.Size(total-s.Missing()), progress.Size(total), ctx.Err())
			}
			return err
		}
	}
	if missing > 0 {
		progress.Say("downloaded %s in %v", s.name, max(d.clock.Elapsed().Round(time.Second), time.Second))
	}
	// Only now, so that a run offline finds the last commit that is complete.
	s.cache.writeRef(s.revision, s.commit)
	return nil
}

// download is the fetching of some of a snapshot's files.
type download struct {
	*Snapshot
	clock                 progress.Clock
	total, missingAtStart int64 // zero for a file too small to report on
	saidWaiting           bool
}

// showProgress goes by the disk, so it follows another process's download too.
func (d *download) showProgress() {
	if d.total == 0 || !d.clock.Due() {
		return
	}
	missing, left := d.Missing(), ""
	if done := d.missingAtStart - missing; done > 0 {
		left = fmt.Sprintf(", about %v left", d.clock.Left(done, missing))
	}
	progress.Say("downloading %s: %s of %s%s", d.name, progress.Size(d.total-missing), progress.Size(d.total), left)
}

// fetch puts f in the snapshot, unless it is there.
func (d *download) fetch(ctx context.Context, f file) error {
	path := d.path(f.name)
	if exists(path) {
		return nil
	}
	var c *client
	if !exists(d.cache.blobPath(f)) {
		var err error
		if c, err = d.connect(f.name); err != nil {
			return err
		}
	}
	unlock, err := d.cache.lock(ctx, f, func() {
		if !d.saidWaiting && (d.total > 0 || d.clock.Due()) {
			d.saidWaiting = true
			progress.Say("waiting for another process, which is downloading %s", d.name)
		}
		d.showProgress()
	})
	if err != nil {
		return err
	}
	defer unlock()
	if exists(path) {
		return nil
	}
	fresh := c != nil && !exists(d.cache.blobPath(f))
	if fresh {
		if err := d.fetchBlob(ctx, c, f); err != nil {
			return err
		}
	}
	if err := d.cache.link(f, path, fresh); err != nil {
		return cannotWrite(err)
	}
	return nil
}

// fetchBlob gives the blob its name only once its hash is right.
func (d *download) fetchBlob(ctx context.Context, c *client, f file) error {
	blob, partial := d.cache.blobPath(f), d.cache.partialPath(f)
	if err := os.MkdirAll(filepath.Dir(blob), 0o777); err != nil {
		return cannotWrite(err)
	}
	for {
		inherited := exists(partial)
		if err := retry(ctx, func() error { return d.extend(ctx, c, f) }); err != nil {
			return err
		}
		ok, err := f.matches(partial)
		if ok {
			err = os.Rename(partial, blob)
		}
		switch {
		case exists(blob): // by that rename, or another's where locks do not work
			return nil
		case err != nil:
			return cannotWrite(err)
		}
		if err := os.Remove(partial); err != nil {
			return cannotWrite(err)
		}
		if !inherited {
			return fmt.Errorf("%w: %s, as it came from %s, does not have the hash %s, and was discarded; run again, and check HF_ENDPOINT and any proxy",
				ErrCorrupt, f.name, c.endpoint.Host, f.digest())
		}
		progress.Say("the part of %s from an earlier download was damaged; starting again", f.name)
	}
}

// extend makes one request for the rest of the partial file.
func (d *download) extend(ctx context.Context, c *client, f file) (err error) {
	out, err := os.OpenFile(d.cache.partialPath(f), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return cannotWrite(err)
	}
	defer func() {
		if closeErr := out.Close(); err == nil && closeErr != nil {
			err = cannotWrite(closeErr)
		}
	}()
	had, err := out.Seek(0, io.SeekEnd)
	if err != nil {
		return cannotWrite(err)
	}
	if had >= f.size {
		return nil
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.stallTimeout, func() {
		cancel(fmt.Errorf("no data for %v (HF_HUB_DOWNLOAD_TIMEOUT)", c.stallTimeout))
	})
	defer stall.Stop()
	resp, err := c.send(ctx, http.MethodGet, d.commit, f.name, had, func(*http.Response) bool { return false })
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	host := resp.Request.URL.Host
	at, err := startOf(resp, f, had)
	if err != nil {
		return err
	}

	for buf := make([]byte, 256<<10); at < f.size; d.showProgress() {
		stall.Reset(c.stallTimeout)
		n, readErr := resp.Body.Read(buf[:min(int64(len(buf)), f.size-at)])
		stall.Stop() // a slow disk is not the server's stall
		if _, err := out.WriteAt(buf[:n], at); err != nil {
			return cannotWrite(err)
		}
		if at += int64(n); readErr != nil && at < f.size {
			err := connectionError(ctx, host, readErr)
			if failure, ok := errors.AsType[*transient](err); ok {
				failure.advanced = at > had
			}
			return err
		}
	}
	return nil
}

// startOf returns where in f a reply's body starts. A server may ignore a range.
func startOf(resp *http.Response, f file, asked int64) (int64, error) {
	host := resp.Request.URL.Host
	switch {
	case resp.StatusCode == http.StatusPartialContent:
		if !strings.HasPrefix(resp.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", asked)) {
			return 0, fmt.Errorf("%w: %s sent another part of %s than was asked for; check HF_ENDPOINT and any proxy", ErrDownload, host, f.name)
		}
		return asked, nil
	case resp.ContentLength >= 0 && resp.ContentLength != f.size:
		return 0, fmt.Errorf("%w: %s sent %d bytes for %s, which has %d; check HF_ENDPOINT and any proxy",
			ErrCorrupt, host, resp.ContentLength, f.name, f.size)
	}
	return 0, nil
}
