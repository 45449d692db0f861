#!/usr/bin/env bash
# Drafts a golden set on part of XQuAD with the local model, and compares
# chunkers on it. The set and the recordings quote the data, so they stay in
# the cache, where a second run finds the recordings.
source "$(dirname "$0")/../lib.sh"
: "${RAGTEST_DATA:?set it to the folder of public data sets}"
RAGTEST_DATA="$(cd "$RAGTEST_DATA" && pwd)"
source .ci/realserver/servers.sh

build_tests
fetch_model smollm2-1.7b-instruct
start_ollama 2048
mkdir -p "$tools/draft-recordings"
cd "$tools/draft-recordings"
rm -f drafted.yaml
OPENAI_BASE_URL="$url" RAGTEST_TIMEOUT=1h RAGTEST_UPDATE=1 "$scratch/realserver.test" -test.v -test.timeout 0 -test.run TestDraft
echo "the set is in $PWD/drafted.yaml"
