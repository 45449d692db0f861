# Shared by .ci/run and the scripts in .ci/checks, each of which also runs alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/ragtest-ci"
mkdir -p "$tools"
tags=live,scenario,realserver,browser,models

if [ -z "${RAGTEST_DATA:-}" ] && [ -d ../shared/data ]; then
	RAGTEST_DATA="$(cd ../shared/data && pwd)"
	export RAGTEST_DATA
fi

# The caller's settings must not steer the checks, and no check may spend money.
unset OPENAI_API_KEY OPENAI_BASE_URL RAGTEST_{MODEL,MODE,UPDATE,BUDGET,SHARD,REPORT}

heading() { printf '\n-- %s\n' "$*"; }

# install_once FOLDER COMMAND... runs a command that fills an empty folder, unless
# it has done so before. Checks run side by side, so installs take turns.
install_once() {
	[ -e "$1/.installed" ] || (
		flock 9
		[ ! -e "$1/.installed" ] || exit 0
		rm -rf "$1"
		"${@:2}" 9>&- && touch "$1/.installed"
	) 9>"$tools/install.lock"
}

# conda_tool NAME VERSION installs a conda-forge package and puts it on PATH.
conda_tool() {
	local prefix="$tools/$1-$2"
	install_once "$prefix" micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2"
	PATH="$PATH:$prefix/bin"
}

# go_tool PACKAGE VERSION installs a Go program and puts it first on PATH.
go_tool() {
	local prefix="$tools/${1##*/}-$2"
	install_once "$prefix" env GOBIN="$prefix" go install "$1@$2"
	PATH="$prefix:$PATH"
}
