package draft

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/base/atomicfile"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// A use is what has become of a fact. With the fact, it makes a key.
type use string

const (
	usedForAnswerable   use = "answerable"
	usedForUnanswerable use = "unanswerable"
)

func useFor(unanswerable bool) use {
	if unanswerable {
		return usedForUnanswerable
	}
	return usedForAnswerable
}

// inVainBy is for a try that was dropped, which another model may make again.
func (u use) inVainBy(model string) use { return u + " " + use(model) }

// key is the same for copies of a page, so that they are asked about once. Files hold it, so it must not change.
func (u use) key(f fact) string {
	sum := sha256.Sum256([]byte(string(u) + "\n" + f.subjectAt(f.at().Start) + "\n" + oneLine(f.text())))
	return hex.EncodeToString(sum[:6])
}

// The file beside a golden set lists the key of each fact that was asked about, one to a line.
const (
	triedSuffix = ".drafted"
	triedHeader = "# ragtest drafted 1"
)

func readTried(path string) (keys []string, err error) {
	if isMissing(path) {
		return nil, nil
	}
	text, _, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	header, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(header) != triedHeader {
		return nil, fmt.Errorf("%s does not start with %q: upgrade ragtest if a newer one wrote it, or delete it", path, triedHeader)
	}
	for line := range strings.Lines(rest) {
		// Git's conflict markers are passed over, which keeps the keys of both sides.
		if key := strings.TrimSpace(line); key != "" && !strings.ContainsAny(key, "#<=>|") {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func writeTried(path string, keys []string) error {
	const about = "# Hashes of the sentences that were asked about, so that a deleted pair is not drafted again."
	return atomicfile.Write(path, []byte(triedHeader+"\n"+about+"\n"+strings.Join(keys, "\n")+"\n"))
}
