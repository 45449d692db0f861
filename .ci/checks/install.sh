#!/usr/bin/env bash
# The README's own commands install the module from a git URL into an empty
# module, where a copy of examples/ then passes.
source "$(dirname "$0")/../lib.sh"

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export GIT_CONFIG_GLOBAL="$scratch/gitconfig" REPO="file://$scratch/repo"
unset RAGTEST_DATA

# A repository of our own, because the checkout may be shallow or on no branch.
git init -q -b main "$scratch/repo"
git ls-files -z | tar --null -T - -c | tar -x -C "$scratch/repo"
git -C "$scratch/repo" add -A
# With fixed dates the same files get the same version, which Go has built before.
export GIT_{AUTHOR,COMMITTER}_DATE=2026-01-01T00:00:00Z
git -C "$scratch/repo" -c user.name=ci -c user.email=ci@example.com commit -q -m "Copy the checkout"

commands="$(sed -n '/^git config .*insteadOf/,/^```/p' README.md | sed '$d')"
if ! grep -q '^go test' <<<"$commands"; then
	echo "the README has no commands that install from a git URL and test" >&2
	exit 1
fi

mkdir "$scratch/user"
cp -r "$scratch/repo/examples" "$scratch/user"
cd "$scratch/user"
go mod init example.com/user
bash -eux -c "$commands"

heading "from documents alone to a gate, on the recorded replies"
rm examples/folder/testdata/{questions.yaml,questions.yaml.drafted,baseline.json}
if go test ./examples/folder >"$scratch/missing.log" || ! grep 'RAGTEST_UPDATE=1 go test' "$scratch/missing.log"; then
	echo "a missing golden set must fail with the command that writes it" >&2
	exit 1
fi
RAGTEST_UPDATE=1 go test ./examples/folder
RAGTEST_STRICT=1 go test ./examples/folder
diff -r examples/folder "$scratch/repo/examples/folder"
