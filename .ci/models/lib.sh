# Shared by the scripts that regenerate the models' fixtures or time other runtimes.
# .ci/run needs none of this.
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

python_packages=(
	huggingface_hub==2.8.0
	numpy==2.4.6
	onnxruntime==1.32.0
	safetensors==0.8.0
	sentencepiece==0.2.3
	tokenizers==0.23.3
	torch==2.16.0
	transformers==5.27.1
)

make_venv() {
	python3 -m venv "$1" && "$1/bin/python" -m pip install -q "${python_packages[@]}"
}

# python_env sets $python to an interpreter that has the packages above: the one
# that RAGTEST_PYTHON names, or else one that it installs (several gigabytes).
python_env() {
	python="${RAGTEST_PYTHON:-}"
	[ -z "$python" ] || return 0
	local prefix
	prefix="$tools/python-$(cksum <<<"${python_packages[*]}" | cut -d' ' -f1)"
	install_once "$prefix" make_venv "$prefix"
	python="$prefix/bin/python"
}
