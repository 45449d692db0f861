#!/usr/bin/env bash
# Times MiniLM by turns with onnxruntime, then each set of kernels, all cores and loading.
# Arguments go to go test, as in -bench Onnx -benchtime 40x, or -bench PeakMemory.
source "$(dirname "$0")/lib.sh"
python_env

go test -tags models ./internal/infer/encoder -run '^$' -bench . "$@" \
	-python "$python" -onnx-peer "$PWD/.ci/models/onnx_peer.py"
