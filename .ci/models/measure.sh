#!/usr/bin/env bash
# Fits the neural judges and measures them, one after the other. It fails if the
# stored weights are not the fit's; with RAGTEST_UPDATE=1 it stores them.
update="${RAGTEST_UPDATE:-}"
source "$(dirname "$0")/../lib.sh"

for judge in English Multilingual; do
	RAGTEST_UPDATE="$update" go test -tags models -count=1 -v -timeout 3h ./evaltest/neural -run "^TestMeasure${judge}Judge\$"
done
