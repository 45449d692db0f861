#!/usr/bin/env bash
# The example workflow is valid, and so is the shell in it.
source "$(dirname "$0")/../lib.sh"

conda_tool shellcheck 0.11.0
conda_tool actionlint 1.7.12
actionlint examples/ci/*.yml
