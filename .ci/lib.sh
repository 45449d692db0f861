# Shared by .ci/run and the scripts in .ci/checks, each of which also runs alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/ragtest-ci"
mkdir -p "$tools"
tags=live,scenario,realserver,browser

if [ -z "${RAGTEST_DATA:-}" ] && [ -d ../shared/data ]; then
	RAGTEST_DATA="$(cd ../shared/data && pwd)"
	export RAGTEST_DATA
fi

# The caller's settings must not steer the checks, and no check may spend money.
unset OPENAI_API_KEY OPENAI_BASE_URL RAGTEST_{MODEL,MODE,UPDATE,BUDGET,SHARD,REPORT}

step() { printf '\n== %s\n' "$*"; }

# conda_tool NAME VERSION installs a conda-forge package once and puts it on PATH.
conda_tool() {
	local prefix="$tools/$1-$2"
	if [ ! -e "$prefix/.installed" ]; then
		if ! command -v micromamba >/dev/null; then
			echo "micromamba is needed to install $1; see https://mamba.readthedocs.io" >&2
			return 1
		fi
		rm -rf "$prefix"
		micromamba create -q -y -p "$prefix" -c conda-forge "$1=$2"
		touch "$prefix/.installed"
	fi
	PATH="$PATH:$prefix/bin"
}

# go_tool PACKAGE VERSION installs a Go program once and puts it first on PATH.
go_tool() {
	local name="${1##*/}"
	local prefix="$tools/$name-$2"
	[ -x "$prefix/$name" ] || GOBIN="$prefix" go install "$1@$2"
	PATH="$prefix:$PATH"
}
