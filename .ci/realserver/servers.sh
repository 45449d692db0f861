# Sourced after lib.sh. Serves small real models on loopback, with Ollama or
# llama.cpp. The first use of a model downloads and converts it.
# Each server gets one thread: on a busy machine, threads that spin while they
# wait for each other are several times slower than one.
conda_tool ollama 0.24.0

models="$tools/models"
mkdir -p "$models"
scratch="$(mktemp -d)"
server_pids=()

stop_servers() {
	local pid
	for pid in "${server_pids[@]}"; do
		kill "$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
	server_pids=()
}
trap 'stop_servers; rm -rf "$scratch"' EXIT

build_tests() { go test -c -vet=off -ldflags='-s -w' -tags realserver -o "$scratch/realserver.test" ./internal/dev/realserver; }

free_port() { go run .ci/realserver/freeport.go; }

# launch PORT PATH COMMAND... runs a server, waits until PATH answers, and sets url.
launch() {
	local port="$1" path="$2" log="$scratch/$1.log"
	shift 2
	"$@" >"$log" 2>&1 &
	local pid=$!
	server_pids+=("$pid")
	url="http://127.0.0.1:$port/v1"
	for _ in $(seq 1500); do
		if curl -fs --noproxy '*' -o /dev/null "http://127.0.0.1:$port$path"; then return; fi
		kill -0 "$pid" 2>/dev/null || break
		sleep 0.2
	done
	echo "the server did not start: $*" >&2
	tail -n 30 "$log" >&2
	return 1
}

# start_ollama CONTEXT-LENGTH [PARALLEL-REQUESTS]
start_ollama() {
	local port
	port="$(free_port)"
	export OLLAMA_HOST="127.0.0.1:$port"
	launch "$port" /api/version env HOME="$scratch" OLLAMA_MODELS="$models" OLLAMA_NO_CLOUD=1 OLLAMA_LOAD_TIMEOUT=20m \
		OLLAMA_CONTEXT_LENGTH="$1" OLLAMA_NUM_PARALLEL="${2:-1}" ollama serve
}

# start_llama MODEL [FLAG...] serves the file that Ollama converted.
start_llama() {
	conda_tool llama.cpp 9222
	local model="$1" port
	shift
	port="$(free_port)"
	launch "$port" /health env MKL_NUM_THREADS=1 llama-server --host 127.0.0.1 --port "$port" --threads 1 \
		--model "$(cat "$models/$model.path")" --alias "$model" "$@"
}

# fetch_model NAME makes a model ready for both servers. Call it before starting any.
fetch_model() {
	[ ! -s "$models/$1.path" ] || return 0
	local common=(config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json)
	local chatml='{{range .Messages}}<|im_start|>{{.Role}}\n{{.Content}}<|im_end|>\n{{end}}<|im_start|>assistant\n'
	local chat="\"quantize\":\"q8_0\",\"template\":\"$chatml\","
	case "$1" in
	smollm2-1.7b-instruct)
		import_model "$1" HuggingFaceTB/SmolLM2-1.7B-Instruct 31b70e2e869a7173562077fd711b654946d38674 "$chat" "${common[@]}"
		;;
	smollm2-135m-instruct)
		import_model "$1" HuggingFaceTB/SmolLM2-135M-Instruct 12fd25f77366fa6b3b4b768ec3050bf629380bac "$chat" "${common[@]}"
		;;
	e5-small-v2)
		import_model "$1" intfloat/e5-small-v2 ffb93f3bd4047442299a41ebb6fa998a38507c52 '' \
			"${common[@]}" modules.json 1_Pooling/config.json
		;;
	*)
		echo "unknown model $1" >&2
		return 1
		;;
	esac
}

# import_model NAME REPOSITORY COMMIT JSON-FIELDS FILE... converts a Hugging Face
# model. It uses Ollama's API because "ollama create" mistakes 1_Pooling/config.json
# for the model's own.
import_model() {
	local name="$1" repository="$2" commit="$3" fields="$4" dir="$scratch/$1" file digest files="" reply
	shift 4
	conda_tool huggingface_hub 1.32.0
	HF_HUB_DISABLE_UPDATE_CHECK=1 HF_HUB_DISABLE_TELEMETRY=1 \
		hf download --quiet --revision "$commit" --local-dir "$dir" "$repository" "$@" >/dev/null

	touch "$scratch/before"
	start_ollama 1024
	for file in "$@"; do
		digest="sha256:$(sha256sum "$dir/$file" | cut -d' ' -f1)"
		curl -fsS --noproxy '*' -X POST -T "$dir/$file" "http://$OLLAMA_HOST/api/blobs/$digest"
		rm "$dir/$file"
		files+="${files:+,}\"$file\":\"$digest\""
	done
	reply="$(curl -sS --noproxy '*' "http://$OLLAMA_HOST/api/create" \
		-d "{$fields\"model\":\"$name\",\"parameters\":{\"num_thread\":1},\"stream\":false,\"files\":{$files}}")"
	if [[ "$reply" != *'"success"'* ]]; then
		echo "importing $repository: $reply" >&2
		return 1
	fi
	ollama show --modelfile "$name" | sed -n 's/^FROM //p' >"$models/$name.path"
	stop_servers
	# Ollama leaves the upload and the unquantized copy behind, which is 7 GB.
	find "$models/blobs" -type f -newer "$scratch/before" -size +10M ! -samefile "$(cat "$models/$name.path")" -delete
}
