#!/usr/bin/env bash
# The real models on small samples: token IDs, logits, the judges' verdicts and the
# README's chat bot. The first run downloads 1.6 GB. The full measurements are in
# .ci/models/measure.sh.
source "$(dirname "$0")/../lib.sh"

# No result from an earlier run may stand in for the code under test.
export RAGTEST_CACHE=off

go test -tags models -count=1 -p 1 -timeout 30m -run 'Real|ChatBot' \
	./internal/infer/tokenizer ./internal/infer/encoder ./evaltest/neural ./examples/supportbot
