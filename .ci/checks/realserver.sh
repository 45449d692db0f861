#!/usr/bin/env bash
# The judge, answerer and embedder work against real servers: record, stop the
# servers, replay, and get the same result.
source "$(dirname "$0")/../lib.sh"
source .ci/realserver/servers.sh

go test -c -tags realserver -o "$scratch/realserver.test" ./internal/dev/realserver

step "models"
fetch_model e5-small-v2
model=smollm2-1.7b-instruct
if ! fetch_model "$model"; then
	echo "$model cannot be had, so the check uses a smaller model" >&2
	model=smollm2-135m-instruct
	fetch_model "$model"
fi

# run SERVER TEST-FLAG... runs the tests in that server's own folder.
run() {
	mkdir -p "$scratch/$1"
	(cd "$scratch/$1" && RAGTEST_TIMEOUT=30m ../realserver.test -test.v -model "$model" "${@:2}")
}

step "record from Ollama and llama.cpp, side by side"
context_length=1024 # TestLongPrompt overflows it
start_ollama "$context_length"
ollama_url="$url"
start_llama e5-small-v2 --embeddings
embed_url="$url"
start_llama "$model" --ctx-size "$context_length" --parallel 1

record=(-test.run 'TestPipeline|TestLongPrompt' -outcome recorded.json)
OPENAI_BASE_URL="$ollama_url" run ollama "${record[@]}" >"$scratch/ollama.out" 2>&1 &
ollama_run=$!
status=0
OPENAI_BASE_URL="$url" run llama.cpp "${record[@]}" -embed-url "$embed_url" || status=$?
wait "$ollama_run" || status=$?
cat "$scratch/ollama.out"
[ "$status" = 0 ] || exit "$status"
stop_servers

for server in ollama llama.cpp; do
	step "replay $server"
	run "$server" -test.run TestPipeline -outcome replayed.json
	diff "$scratch/$server/recorded.json" "$scratch/$server/replayed.json"
done
