// Package report describes the outcome of one Run or Compare in plain values,
// and writes it for programs (JSON), for pull requests (Markdown and GitHub
// annotations) and for browsers (one self-contained page).
//
// It uses neither html/template nor text/template, which would switch off the
// linker's dead-code elimination in every test binary that imports evaltest.
package report
