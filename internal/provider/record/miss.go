package record

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// miss explains a request that may not be asked. Either it is recorded but due
// for a refresh, or its file is damaged, or it has none.
func (x *exchange) miss(id identity, recorded bool, damage error) error {
	why, how := "no endpoint is set", "give the SDK a key or a base URL"
	switch {
	case api.HasPlaceholder(x.req):
		why, how = "its key is evaltest.PlaceholderKey", "give the SDK a real key"
	case x.asked.FromEnvironment():
		how = "set OPENAI_API_KEY or OPENAI_BASE_URL"
	}
	if recorded {
		return api.Errorf(modelcall.ErrMiss, "RAGTEST_MODE=refresh needs an endpoint: %s", how)
	}
	if x.mode == settings.Replay {
		why, how = "RAGTEST_MODE is replay", how+", unset RAGTEST_MODE"
	}
	how = fmt.Sprintf("To record it, %s, run %s, and commit %s.", how, gotest.Command(x.Folder.test), x.Folder.shown)
	if damage != nil {
		return api.Errorf(modelcall.ErrMiss, "%s, and %s.\n%s", safetext.Line(damage.Error()), why, how)
	}

	id.Request = api.SecretsOf(x.req).InReplies.Bytes(id.Request) // before any of it is cut short
	lines := []string{fmt.Sprintf("no recording of this %s request, and %s.", id.Operation, why)}
	if near := x.Folder.nearestTo(id); near == nil {
		lines = append(lines, fmt.Sprintf("Nothing of its kind is recorded in %s yet.", x.Folder.shown))
	} else {
		lines = append(lines, fmt.Sprintf("Against the nearest, %s:", near.fileName()))
		lines = append(lines, changes(near.identity, id)...)
	}
	lines = append(lines, how)
	if x.asked.MayBeService() {
		lines = append(lines, "If it goes to the service under test and not to a model, send it through another client: a recorded answer would hide that service's failures.")
	} else if x.asked.Task == api.Generate {
		lines = append(lines, "A remote system whose answers vary cannot replay: save its answers and load them with evaltest.Answers.")
	}
	return api.Errorf(modelcall.ErrMiss, "%s", strings.Join(lines, "\n"))
}

const (
	maxChanges = 3
	margin     = 30  // bytes of unchanged text on each side of a change
	maxExcerpt = 160 // bytes
)

// leaves returns every plain value of a request by its path, such as
// messages[1].content.
func leaves(id identity) map[string]string {
	found := map[string]string{"attempt number": strconv.Itoa(id.Attempt)}
	if id.Deployment != "" {
		found["Azure deployment"] = id.Deployment
	}
	addLeaves(found, "", gjson.ParseBytes(id.Request))
	return found
}

func addLeaves(found map[string]string, path string, value gjson.Result) {
	if value.Type != gjson.JSON {
		found[path] = safetext.Mask(value.String())
		return
	}
	for name, inner := range value.ForEach {
		if value.IsArray() {
			addLeaves(found, path+"["+name.String()+"]", inner)
		} else {
			addLeaves(found, strings.TrimPrefix(path+"."+name.Str, "."), inner)
		}
	}
}

// changes describes how a request differs from a recorded one, a line each.
func changes(recorded, asked identity) []string {
	was, now := leaves(recorded), leaves(asked)
	all := maps.Clone(was)
	maps.Copy(all, now)
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		before, had := was[path]
		after, has := now[path]
		label := "  field " + safetext.Clip(path, 80)
		switch {
		case !had:
			lines = append(lines, fmt.Sprintf("%s is new: %s", label, excerpt(after, 0, len(after))))
		case !has:
			lines = append(lines, fmt.Sprintf("%s is gone: it was %s", label, excerpt(before, 0, len(before))))
		case before != after:
			head, tail := commonEnds(before, after)
			lines = append(lines, fmt.Sprintf("%s was %s and is now %s", label,
				excerpt(before, head, len(before)-tail), excerpt(after, head, len(after)-tail)))
		}
	}
	if len(lines) == 0 {
		return []string{"  every value is the same: an empty field, a type or the order of a schema's properties differs, or the file was renamed"}
	}
	if more := len(lines) - maxChanges; more > 0 {
		lines = append(lines[:maxChanges], fmt.Sprintf("  and %d more", more))
	}
	return lines
}

// commonEnds returns how many bytes a and b have in common at each end.
func commonEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// excerpt quotes text[from:to] with a little of what surrounds it.
func excerpt(text string, from, to int) string {
	from = max(from-margin, 0)
	to = min(to+margin, from+maxExcerpt, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	part := text[from:to]
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return safetext.Block(strconv.Quote(part))
}

const (
	// maxPostings bounds the work of one miss. A phrase that more recordings
	// share is boilerplate, and says little about which is nearest.
	maxPostings = 64
	// shortText is the length below which a text is compared by its words.
	shortText = 200
	// sentenceStart is how many bytes of a sentence also count alone, in case its end has changed.
	sentenceStart = 16
)

// nearest finds the recording that shares the most rare phrases with a
// request. It reads the folder at the first miss, and keeps only hashes.
type nearest struct {
	mu      sync.Mutex
	indexes map[api.Operation]*index
}

type index struct {
	names    []string
	postings map[uint64][]int32 // phrase to positions in names
}

func (f *Folder) nearestTo(id identity) *recording {
	wanted := phrases(id)
	n := &f.nearest
	n.mu.Lock()
	ix := n.indexes[id.Operation]
	if ix == nil {
		ix = &index{postings: map[uint64][]int32{}}
		for _, name := range f.names(filePrefix(id.Operation)) {
			if r, err := f.read(name); err == nil {
				ix.add(name, r)
			}
		}
		n.indexes[id.Operation] = ix
	}
	name := ix.best(wanted)
	n.mu.Unlock()

	if r, err := f.read(name); err == nil && len(r.Key) >= nameDigits {
		return r
	}
	return nil
}

func (n *nearest) added(r *recording) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if ix := n.indexes[r.Operation]; ix != nil {
		ix.add(r.fileName(), r)
	}
}

func (ix *index) add(name string, r *recording) {
	for _, phrase := range phrases(r.identity) {
		if list := ix.postings[phrase]; len(list) < maxPostings {
			ix.postings[phrase] = append(list, int32(len(ix.names)))
		}
	}
	ix.names = append(ix.names, name)
}

func (ix *index) best(wanted []uint64) string {
	if len(ix.names) == 0 {
		return ""
	}
	scores := make([]float64, len(ix.names))
	for _, phrase := range wanted {
		// A full list is only a sample, and would favour whoever is in it.
		if list := ix.postings[phrase]; len(list) < maxPostings {
			for _, at := range list {
				scores[at] += 1 / float64(len(list))
			}
		}
	}
	return ix.names[slices.Index(scores, slices.Max(scores))]
}

// phrases returns the distinct hashes of a request's values and sentences.
func phrases(id identity) []uint64 {
	var hashes []uint64
	hash := fnv.New64a()
	add := func(phrase string) {
		hash.Reset()
		hash.Write([]byte(phrase))
		hashes = append(hashes, hash.Sum64())
	}
	for path, text := range leaves(id) {
		add(path + "=" + text)
		breaks := "\n.?!。"
		if len(text) < shortText {
			breaks += " "
		}
		for phrase := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(breaks, r) }) {
			phrase = strings.TrimSpace(phrase)
			add(phrase)
			add(phrase[:min(len(phrase), sentenceStart)])
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
