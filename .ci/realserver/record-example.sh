#!/usr/bin/env bash
# Records examples/recorded anew, from the real model.
source "$(dirname "$0")/../lib.sh"
source .ci/realserver/servers.sh

fetch_model smollm2-1.7b-instruct
start_ollama 2048
go test -v -count=1 -timeout 30m ./examples/recorded -record="$url"
