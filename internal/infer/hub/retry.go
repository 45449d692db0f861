package hub

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/ragtest/ragtest/internal/base/progress"
)

const (
	maxTries = 5               // in a row that bring no new byte
	maxWait  = 5 * time.Minute // the window of the hub's rate limits
)

// firstBackoff doubles with each try. It is a variable so that tests need not wait.
var firstBackoff = 500 * time.Millisecond

// transient is a failure that the next try might not have.
type transient struct {
	what     string
	wait     time.Duration // that the server asked for
	limited  bool          // by a rate limit
	advanced bool          // new bytes came before it
}

func (t *transient) Error() string { return t.what }

// giveUp is the error for the user, after the last try.
func (t *transient) giveUp(when string) error {
	advice := "check the network, HTTPS_PROXY and HF_ENDPOINT, and run again: what has arrived is kept"
	if t.limited {
		advice = "run again later, or set HF_TOKEN for a higher limit"
	}
	return fmt.Errorf("%w: %s, %s; %s", ErrDownload, t.what, when, advice)
}

// retry calls try until it succeeds, fails for good or ctx ends.
func retry(ctx context.Context, try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		failure, ok := errors.AsType[*transient](err)
		switch {
		case !ok:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case failure.advanced:
			tries = 1
		case tries == maxTries:
			return failure.giveUp(fmt.Sprintf("on each of %d tries", tries))
		}
		if failure.wait > maxWait {
			return failure.giveUp(fmt.Sprintf("and asks for a wait of %v", failure.wait))
		}
		backoff := firstBackoff << (tries - 1)
		wait := max(failure.wait, backoff-rand.N(backoff/4))
		if wait > time.Second {
			progress.Say("%s; trying again in %v", failure.what, wait.Round(time.Second))
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

var rateLimitReset = regexp.MustCompile(`;\s*t=(\d+)`)

// askedWait returns how long a 429 says to wait, or 0.
func askedWait(h http.Header) time.Duration {
	if m := rateLimitReset.FindStringSubmatch(h.Get("RateLimit")); m != nil {
		return wholeSeconds(m[1])
	}
	return retryAfter(h)
}

func retryAfter(h http.Header) time.Duration {
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(at).Round(time.Second), 0)
	}
	return wholeSeconds(h.Get("Retry-After"))
}

func wholeSeconds(s string) time.Duration {
	n, _ := strconv.ParseUint(s, 10, 32) // 0 if it is no number, and the largest if it is too large
	return time.Duration(n) * time.Second
}
