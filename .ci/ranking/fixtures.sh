#!/usr/bin/env bash
# Renews the fixture of hit rate, MRR and NDCG with pytrec_eval.
#
#   --wide   leaves the fixture alone, and compares the two on 20,000 rankings
source "$(dirname "$0")/../lib.sh"

make_venv() { python3 -m venv "$1" && "$1/bin/python" -m pip install -q "pytrec_eval-terrier==$version"; }
version=0.5.11
venv="$tools/pytrec_eval-$version"
install_once "$venv" make_venv "$venv"

case "${1:-}" in
"")
	"$venv/bin/python" .ci/ranking/fixtures.py 80 >internal/score/ranking/testdata/trec_eval.json
	;;
--wide)
	scratch="$(mktemp)"
	trap 'rm -f "$scratch"' EXIT
	"$venv/bin/python" .ci/ranking/fixtures.py 20000 >"$scratch"
	go test -v ./internal/score/ranking -run TrecEval -fixture "$scratch"
	;;
*)
	echo "usage: $0 [--wide]" >&2
	exit 2
	;;
esac
