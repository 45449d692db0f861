#!/usr/bin/env bash
# The HTML report type-checks, and works in headless Chromium. The pages and
# their screenshots are left in the folder printed at the end. With --picture,
# it also renews docs/report.png and, if RAGTEST_DATA is set, docs/plot.png.
source "$(dirname "$0")/../lib.sh"

if ! command -v chromium >/dev/null; then
	apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
	# Under .ci/run, sudo would wait for ever for a password.
	[ "$(id -u)" = 0 ] || apt=(sudo --non-interactive "${apt[@]}")
	"${apt[@]}" update
	"${apt[@]}" install -y --no-install-recommends chromium fonts-inter fonts-dejavu-core >/dev/null
fi
command -v npm >/dev/null || conda_tool nodejs 22
typescript="$tools/typescript-7.1.2"
install_once "$typescript" npm install --silent --no-audit --no-fund --prefix "$typescript" typescript@7.1.2
"$typescript/node_modules/.bin/tsc" -p internal/eval/report/assets

RAGTEST_REPORT="$(mktemp -d)"
export RAGTEST_REPORT
# Most scenarios fail on purpose, and must not reach a real job summary.
unset GITHUB_ACTIONS
go test ./examples/compare ./examples/helpdesk ./examples/supportbot
SCENARIO_END=refused go test -tags scenario ./internal/dev/e2e/report/scenario >"$RAGTEST_REPORT/scenarios.log" 2>&1 || true
if ! (cd internal/dev/e2e/report/browser && go test -count=1 -v -tags browser .); then
	tail -n 40 "$RAGTEST_REPORT/scenarios.log" >&2
	exit 1
fi
if [ "${1:-}" = --picture ]; then
	cp "$RAGTEST_REPORT/picture.png" docs/report.png
	if [ -f "$RAGTEST_REPORT/plot.png" ]; then
		cp "$RAGTEST_REPORT/plot.png" docs/plot.png
	else
		echo "docs/plot.png was not renewed: set RAGTEST_DATA" >&2
	fi
fi
echo "pages and screenshots: $RAGTEST_REPORT"
