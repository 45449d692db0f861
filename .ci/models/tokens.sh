#!/usr/bin/env bash
# Renews the tokenizer's fixtures with Hugging Face's tokenizers library.
#
#   --train  first trains the tiny models' tokenizers anew, which changes their IDs:
#            renew the fixtures of the tiny models afterwards
#   --wide   leaves the fixtures alone, and compares the two libraries on random text,
#            on every character, and on the public data if RAGTEST_DATA is set
source "$(dirname "$0")/lib.sh"
python_env

case "${1:-}" in
"" | --train)
	[ -z "${1:-}" ] || "$python" .ci/models/tiny_tokenizers.py
	"$python" .ci/models/token_fixtures.py
	;;
--wide)
	scratch="$(mktemp -d)"
	trap 'rm -rf "$scratch"' EXIT
	"$python" .ci/models/token_fixtures.py --wide "$scratch"
	go test -tags models ./internal/infer/tokenizer -run HuggingFace -fixtures "$scratch"
	;;
*)
	echo "usage: $0 [--train | --wide]" >&2
	exit 2
	;;
esac
