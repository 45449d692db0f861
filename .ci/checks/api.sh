#!/usr/bin/env bash
# Every exported name of each release still compiles in its users' programs.
#
# .ci/api holds the releases' export data, since the checkout may be shallow.
# To add a release, run this in a checkout of it, with the apidiff below:
#
#   GOFLAGS=-trimpath apidiff -m -w COMMIT.zip github.com/ragtest/ragtest
#   zip -d COMMIT.zip '*/internal/*'
source "$(dirname "$0")/../lib.sh"

go_tool golang.org/x/exp/cmd/apidiff v0.0.0-20261121134650-e1094eeca1b5

for release in .ci/api/*.zip; do
	# apidiff exits with 0 whatever it finds.
	broken="$(apidiff -m -incompatible "$release" "$(go list -m)" 2> >(grep -v '^Ignoring internal package' >&2))"
	if [ -n "$broken" ]; then
		printf 'these changes break programs written against %s:\n%s\n' "$(basename "$release" .zip)" "$broken" >&2
		exit 1
	fi
done
