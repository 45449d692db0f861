#!/usr/bin/env bash
# Renews the tiny models' weights, and the encoder's fixtures, with transformers.
#
#   --tiny  leaves out the real models
source "$(dirname "$0")/lib.sh"
python_env

"$python" .ci/models/tiny_models.py
"$python" .ci/models/logit_fixtures.py "$@"
