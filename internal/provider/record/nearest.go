package record

import (
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/provider/api"
)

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
	postings map[uint64][]int32  // phrase to positions in names
	anagrams map[uint64][]string // wordSum to names
}

// indexOf needs f.nearest.mu.
func (f *Folder) indexOf(op api.Operation) *index {
	ix := f.nearest.indexes[op]
	if ix == nil {
		ix = &index{postings: map[uint64][]int32{}, anagrams: map[uint64][]string{}}
		for _, name := range f.names(filePrefix(op)) {
			if r, err := f.read(name); err == nil {
				ix.add(name, r)
			}
		}
		f.nearest.indexes[op] = ix
	}
	return ix
}

// anagramsOf names the recordings that have the words of values, in any order.
func (f *Folder) anagramsOf(op api.Operation, values map[string]string) []string {
	sum := wordSum(values)
	f.nearest.mu.Lock()
	defer f.nearest.mu.Unlock()
	return f.indexOf(op).anagrams[sum]
}

func (f *Folder) nearestTo(op api.Operation, values map[string]string) *recording {
	wanted := phrases(values)
	f.nearest.mu.Lock()
	name := f.indexOf(op).best(wanted)
	f.nearest.mu.Unlock()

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
	values := leaves(r.identity)
	if sum := wordSum(values); len(ix.anagrams[sum]) < maxPostings {
		ix.anagrams[sum] = append(ix.anagrams[sum], name)
	}
	for _, phrase := range phrases(values) {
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
func phrases(values map[string]string) []uint64 {
	var hashes []uint64
	hash := fnv.New64a()
	add := func(phrase string) {
		hash.Reset()
		hash.Write([]byte(phrase))
		hashes = append(hashes, hash.Sum64())
	}
	for path, text := range values {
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
