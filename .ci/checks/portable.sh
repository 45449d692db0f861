#!/usr/bin/env bash
# The library builds without cgo on the platforms that CI cannot run.
source "$(dirname "$0")/../lib.sh"

for os in windows darwin; do
	GOOS="$os" CGO_ENABLED=0 go vet ./...
done
