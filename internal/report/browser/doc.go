// Package browser tests the HTML report in headless Chromium. It is a module
// of its own, to keep the driver out of the library's go.mod. Run it with
// .ci/checks/browser.sh.
package browser
