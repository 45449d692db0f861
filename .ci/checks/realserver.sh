#!/usr/bin/env bash
# The judge, answerer and embedder work against real servers: record, stop the
# server, replay, and get the same result.
source "$(dirname "$0")/../lib.sh"
source .ci/realserver/servers.sh

model=smollm2-135m-instruct
context_length=1024 # TestLongPrompt overflows it
fetch_model e5-small-v2
fetch_model "$model"
build_tests

# record_and_replay FOLDER [FLAG...] records from the server at $url, and stops it.
record_and_replay() {
	local tests=(env -C "$scratch/$1" "$scratch/realserver.test" -test.v -model "$model")
	mkdir "$scratch/$1"
	heading "record from $1"
	OPENAI_BASE_URL="$url" RAGTEST_TIMEOUT=10m "${tests[@]}" -test.run 'TestPipeline|TestLongPrompt' -outcome recorded.json "${@:2}"
	stop_servers
	heading "replay $1"
	"${tests[@]}" -test.run TestPipeline -outcome replayed.json
	diff "$scratch/$1/recorded.json" "$scratch/$1/replayed.json"
}

start_ollama "$context_length"
record_and_replay Ollama

start_llama e5-small-v2 --embeddings
embed_url="$url"
start_llama "$model" --ctx-size "$context_length" --parallel 1
record_and_replay llama.cpp -embed-url "$embed_url"
