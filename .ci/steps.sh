# Sourced by .ci/run. Runs steps side by side. A step is a function or a script.

# run_steps FIRST STEP... runs every step, and fails if any does. The first runs
# alone, to fill the build cache that the others share.
run_steps() {
	logs="$(mktemp -d)"
	trap 'rm -rf "$logs"' EXIT
	steps=("$@")
	trap 'stop_steps; summarize; exit 1' HUP INT TERM

	set -m # gives the steps a process group, which stop_steps can end
	(
		work_through "$1"
		# One more than the cores, since some steps mostly wait.
		for _ in $(seq 0 "$(nproc)"); do
			work_through "$@" &
		done
		wait
	) </dev/null &
	group=$!
	set +m
	wait "$group" || true
	summarize
}

# folder_of STEP holds the step's output, time and exit status.
folder_of() { echo "$logs/${1##*/}"; }

# work_through STEP... runs each step that no other worker has taken.
work_through() {
	local step
	for step in "$@"; do
		if mkdir "$(folder_of "$step")" 2>/dev/null; then
			run_step "$step"
		fi
	done
}

run_step() {
	local folder command=("$1") TIMEFORMAT='%0R s (CPU: %0U user, %0S system)'
	folder="$(folder_of "$1")"
	[[ "$1" != *.sh ]] || command=(bash "$1")
	# Not "|| status=$?", which would turn off set -e inside the step.
	set +e
	{ time { (set -e; "${command[@]}"); } >"$folder/output" 2>&1; } 2>"$folder/time"
	echo $? >"$folder/status"
	set -e
	(flock 9 && print_step "$1") 9>"$logs/print.lock"
}

print_step() {
	printf '\n== %s\n' "$(result_of "$1")"
	cat "$(folder_of "$1")/output"
}

result_of() {
	local result="did not finish"
	if passed "$1"; then
		result="ok in $(<"$(folder_of "$1")/time")"
	elif finished "$1"; then
		result="FAILED in $(<"$(folder_of "$1")/time")"
	fi
	printf '%-25s %s\n' "$1" "$result"
}

finished() { [ -s "$(folder_of "$1")/status" ]; }
passed() { grep -sqx 0 "$(folder_of "$1")/status"; }

# stop_steps gives the steps ten seconds to stop their servers.
stop_steps() {
	trap '' HUP INT TERM
	kill -TERM -- "-$group" 2>/dev/null || return 0
	for _ in $(seq 100); do
		sleep 0.1
		kill -0 -- "-$group" 2>/dev/null || return 0
	done
	kill -KILL -- "-$group" 2>/dev/null || true
}

# summarize prints what the unfinished steps wrote, and every result.
summarize() {
	local step failed=()
	for step in "${steps[@]}"; do
		if [ -e "$(folder_of "$step")/output" ] && ! finished "$step"; then
			print_step "$step"
		fi
	done
	printf '\n== after %d s\n' "$SECONDS"
	for step in "${steps[@]}"; do
		result_of "$step"
		passed "$step" || failed+=("$step")
	done
	if [ "${#failed[@]}" -gt 0 ]; then
		printf '\nFAILED: %s\n' "${failed[*]}"
		return 1
	fi
}
