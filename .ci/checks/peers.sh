#!/usr/bin/env bash
# examples/peers is a module of its own, so go test ./... does not reach it.
source "$(dirname "$0")/../lib.sh"

if grep -q langchaingo go.mod; then
	echo "langchaingo belongs in examples/peers/go.mod, not in the library's" >&2
	exit 1
fi

cd examples/peers
go test -bench . .
