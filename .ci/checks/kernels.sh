#!/usr/bin/env bash
# The tiny models give the same bits with NEON, under qemu, and in a build
# without assembly. go test ./... covers the kernels of this machine.
source "$(dirname "$0")/../lib.sh"

# unpack_qemu FOLDER takes one program from Debian's package. Installing that
# would need root, and apt's locks, which another check may hold.
unpack_qemu() {
	mkdir -p "$1/lists/partial" && cd "$1" || return
	# In a container, this hook deletes the downloads of any other apt.
	echo '#clear APT::Update::Post-Invoke;' >apt.conf
	local apt=(apt-get -qq -c apt.conf -o "Dir::State::Lists=$1/lists" -o "Dir::Cache=$1/cache" -o "APT::Sandbox::User=$(id -un)")
	"${apt[@]}" update &&
		# Before Debian 13, the static programs had a package of their own.
		"${apt[@]}" download qemu-user qemu-user-static &&
		for package in *.deb; do dpkg-deb -x "$package" all || return; done &&
		cp -L all/usr/bin/qemu-aarch64-static qemu-aarch64 &&
		rm -rf all apt.conf lists cache ./*.deb
}

arm64=()
if [ "$(go env GOHOSTARCH)" != arm64 ]; then
	if ! command -v qemu-aarch64 >/dev/null; then
		install_once "$tools/qemu" unpack_qemu "$tools/qemu"
		PATH="$PATH:$tools/qemu"
	fi
	arm64=(-exec qemu-aarch64)
fi

# Vet would first analyse the standard library again, for each of these builds.
arithmetic=(
	-vet=off -run 'Fastest|FMA|Widen|GELU|Tanh|Softmax|LayerNorm|NaNIsKept|Multiply|SameBits|Neither|Buckets'
	./internal/infer/kernel ./internal/infer/encoder
)

heading NEON, and plain Go on arm64
GOARCH=arm64 KERNEL_TEST_SET=NEON go test "${arm64[@]}" "${arithmetic[@]}"

heading the judges\' scores on arm64, where Go fuses multiplication and addition
GOARCH=arm64 go test "${arm64[@]}" -vet=off -run VersionCoversTheScores ./evaltest/neural

heading purego
KERNEL_TEST_SET=plain go test -tags purego "${arithmetic[@]}"
