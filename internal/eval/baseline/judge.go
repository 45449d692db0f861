package baseline

import (
	"regexp"
	"strconv"

	"github.com/ragtest/ragtest/internal/eval/run"
)

// keylessID matches the ID of a built-in keyless judge, alone or within a panel's: its
// name, the version of its rules, and a checksum of its constants.
var keylessID = regexp.MustCompile(`(^|[( ])(offline|neural|neural-multilingual)/v(\d+)-[0-9a-f]{6}\b`)

// HasEarlierJudge reports whether the reference was scored by r's judge as an earlier release
// had it. Such a baseline still gates, since users do not choose when those judges change.
// Checksums have no order, so another one under the same rules counts as earlier.
func (ref *Reference) HasEarlierJudge(r *run.Result) bool {
	const unversioned = "$1$2/\x00"
	if ref.Judge == r.JudgeID || keylessID.ReplaceAllString(ref.Judge, unversioned) != keylessID.ReplaceAllString(r.JudgeID, unversioned) {
		return false
	}
	was, now := rulesVersions(ref.Judge), rulesVersions(r.JudgeID)
	for i := range min(len(was), len(now)) {
		if was[i] > now[i] {
			return false
		}
	}
	return len(was) == len(now)
}

func rulesVersions(id string) []int {
	var versions []int
	for _, match := range keylessID.FindAllStringSubmatch(id, -1) {
		n, _ := strconv.Atoi(match[3]) // one that is too long reads as the greatest
		versions = append(versions, n)
	}
	return versions
}

// JudgeChange is "offline/v2-cea64a there, offline/v3-0a1b2c here".
func (ref *Reference) JudgeChange(r *run.Result) string {
	return judgeName(ref.Judge) + " there, " + judgeName(r.JudgeID) + " here"
}
