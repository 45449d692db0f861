#!/usr/bin/env bash
# Measures the local model as a judge on a sample of the labelled sets in
# RAGTEST_DATA. Flags go to the test, such as -per-class=30. The recordings
# quote the data, so they stay in the cache, where a second run finds them.
source "$(dirname "$0")/../lib.sh"
: "${RAGTEST_DATA:?set it to the folder of public data sets}"
RAGTEST_DATA="$(cd "$RAGTEST_DATA" && pwd)"
source .ci/realserver/servers.sh

build_tests
fetch_model smollm2-1.7b-instruct
start_ollama 4096 4
mkdir -p "$tools/labelled-recordings"
cd "$tools/labelled-recordings"
OPENAI_BASE_URL="$url" RAGTEST_TIMEOUT=1h "$scratch/realserver.test" -test.v -test.timeout 0 -test.run TestLabelledSets "$@"
