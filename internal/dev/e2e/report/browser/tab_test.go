//go:build browser

package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is one report, open in a browser of its own.
type tab struct {
	*testing.T
	ctx context.Context
}

// open loads the page that a scenario wrote to RAGTEST_REPORT. The test fails
// if the page throws, breaks its own security policy, or requests anything.
func open(t *testing.T, scenario string) tab {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(os.Getenv("RAGTEST_REPORT"), "*-"+scenario+"-*.html"))
	if len(pages) == 0 {
		t.Fatalf("RAGTEST_REPORT has no page of %s: run .ci/checks/browser.sh", scenario)
	}
	address := (&url.URL{Scheme: "file", Path: pages[0]}).String()

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-lcd-text", true), chromedp.Flag("disable-ipc-flooding-protection", false),
		chromedp.Flag("disable-smooth-scrolling", true), // an animation can be dropped on a busy machine
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	var mu sync.Mutex
	var faults []string
	p := tab{t, ctx}
	p.must(chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *cdplog.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if e.Request.URL != address {
				faults = append(faults, "requested "+e.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		if len(faults) > 0 {
			t.Error(strings.Join(faults, "\n"))
		}
	})
	p.show("light", 1280, 900)
	p.do(chromedp.Navigate(address))
	return p
}

func (p tab) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.ctx, steps...))
}

func (p tab) show(scheme string, width, height int64) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	p.must(err)
	p.do(chromedp.EmulateViewport(width, height))
}

// eval returns the value of a JavaScript expression, as a string, once the
// page has drawn a frame. In it, one and all select elements.
func (p tab) eval(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](`new Promise(requestAnimationFrame).then(() => {
		const one = (s) => document.querySelector(s), all = (s) => [...document.querySelectorAll(s)];
		return String(`+expression+`);
	})`, chromedp.EvalAwaitPromise))
	p.must(err)
	return value
}

func (p tab) expect(expression, want string) {
	p.Helper()
	if got := p.eval(expression); got != want {
		p.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

// typeInto focuses an element and presses keys.
func (p tab) typeInto(selector, keys string) {
	p.Helper()
	if p.eval(fmt.Sprintf("one(%q)", selector)) == "null" {
		p.Fatalf("the page has no %s", selector) // Focus would wait for it
	}
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// capture returns the whole page as a PNG.
func (p tab) capture() []byte {
	p.Helper()
	png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	p.must(err)
	return png
}

// save writes a picture beside the reports.
func (p tab) save(name string, png []byte) {
	p.Helper()
	p.must(os.WriteFile(filepath.Join(os.Getenv("RAGTEST_REPORT"), name+".png"), png, 0o644))
}

func (p tab) screenshot(name string) {
	p.Helper()
	p.save(name, p.capture())
}
