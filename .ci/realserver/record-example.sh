#!/usr/bin/env bash
# Records examples/recorded and examples/folder anew, from the real model.
source "$(dirname "$0")/../lib.sh"
source .ci/realserver/servers.sh

fetch_model smollm2-1.7b-instruct
start_ollama 2048
go test -v -count=1 -timeout 30m ./examples/recorded -record="$url"
rm -rf examples/folder/testdata/{ragtest,questions.yaml}
OPENAI_BASE_URL="$url" RAGTEST_TIMEOUT=10m RAGTEST_UPDATE=1 go test -v -count=1 -timeout 30m ./examples/folder
