#!/usr/bin/env bash
# A whole test binary reports on a hung server in time, and replays 10,000 questions.
source "$(dirname "$0")/../lib.sh"

go test -count=1 -tags scenario -parallel 2 -run '^TestSlow$' ./internal/dev/e2e/recording
