#!/usr/bin/env bash
# Times the encoder on one thread: MiniLM by turns with onnxruntime, and then each
# set of kernels. Arguments go to go test, as in -bench Onnx -benchtime 100x.
source "$(dirname "$0")/lib.sh"
python_env

go test -tags models ./internal/infer/encoder -run '^$' -bench . "$@" \
	-python "$python" -onnx-peer "$PWD/.ci/models/onnx_peer.py"
