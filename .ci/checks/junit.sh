#!/usr/bin/env bash
# Scores reach gotestsum's JUnit file, and annotations reach its log.
source "$(dirname "$0")/../lib.sh"

go_tool gotest.tools/gotestsum v1.13.0
out="$(mktemp -d)"
trap 'rm -rf "$out"' EXIT

expect() {
	if ! grep -Eq "$1" "$2"; then
		cat "$2" >&2
		echo "nothing above matches: $1" >&2
		exit 1
	fi
}

GITHUB_ACTIONS='' gotestsum --junitfile "$out/junit.xml" ./examples/compare
for system in fixed recursive sentence markdown semantic; do
	expect "<property name=\"ragtest.$system.overall\" value=\"[0-9.]+\"" "$out/junit.xml"
	expect "<property name=\"ragtest.$system.total_questions\" value=\"21\"" "$out/junit.xml"
done

# This scenario fails on purpose.
GITHUB_ACTIONS=true GITHUB_WORKSPACE="$PWD" GITHUB_STEP_SUMMARY="$out/summary.md" \
	gotestsum -- -tags scenario -run TestHandbook ./internal/dev/e2e/report/scenario >"$out/log" 2>&1 || true
expect '^ *::error file=examples/quickstart/testdata/questions.yaml,line=[0-9]+,.*%0ARerun: go test' "$out/log"
expect '^## .* TestHandbook: 1 of 2 gates failed' "$out/summary.md"
