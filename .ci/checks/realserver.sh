#!/usr/bin/env bash
# The judge, answerer and embedder, and the providers' own SDKs, work against real
# servers: record, stop the server, replay, and get the same result.
source "$(dirname "$0")/../lib.sh"
source .ci/realserver/servers.sh

model=smollm2-135m-instruct
context_length=1024 # TestLongPrompt overflows it
fetch_model e5-small-v2
fetch_model "$model"
build_tests
go test -C examples/providers -c -vet=off -ldflags='-s -w' -tags realserver -o "$scratch/sdks.test" .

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
mkdir "$scratch/sdks"
sdks=(env -C "$scratch/sdks" "$scratch/sdks.test" -test.v -test.run TestRealServer -model "$model" -ollama "${url%/v1}")
heading "record the SDKs from Ollama"
RAGTEST_TIMEOUT=10m "${sdks[@]}" -outcome recorded.json
record_and_replay Ollama
heading "replay the SDKs"
RAGTEST_MODE=replay "${sdks[@]}" -outcome replayed.json
diff "$scratch/sdks/recorded.json" "$scratch/sdks/replayed.json"

start_llama e5-small-v2 --embeddings
embed_url="$url"
start_llama "$model" --ctx-size "$context_length" --parallel 1
record_and_replay llama.cpp -embed-url "$embed_url"
