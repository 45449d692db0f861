#!/usr/bin/env bash
# Whole test binaries outlast rate limits and a hung server, in real time.
source "$(dirname "$0")/../lib.sh"

go test -count=1 -tags scenario -parallel 4 -run '^TestWholeProcessWaiting$' ./internal/dev/e2e/recording
