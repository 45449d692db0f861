package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// synset is one meaning, with the words that have it.
type synset struct {
	pos      string // n, v, a or r
	topic    int    // the number of its lexicographer file
	lemmas   []string
	pointers []pointer
}

type pointer struct {
	symbol, target string
	from, to       int // places in the two lists of lemmas, from 1; 0: all
}

// sense is one meaning of one word.
type sense struct {
	lemma, synset string
	rank, count   int // among the word's senses in that part of speech; in the tagged corpus
}

type wordnet struct {
	licence []string
	synsets map[string]*synset // by part of speech and offset
	senses  []sense
}

// read reads the files that the manual pages wndb(5) and senseidx(5) describe.
func read(dir string) (*wordnet, error) {
	w := &wordnet{synsets: map[string]*synset{}}
	for name, pos := range map[string]string{"noun": "n", "verb": "v", "adj": "a", "adv": "r"} {
		data, err := os.ReadFile(filepath.Join(dir, "data."+name))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			if f := strings.Fields(line); line[0] != ' ' {
				w.synsets[pos+f[0]] = parseSynset(pos, f)
			} else if pos == "n" {
				w.licence = append(w.licence, strings.Join(f[1:], " "))
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, "index.sense"))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(data)) {
		f := strings.Fields(line)
		lemma, key, _ := strings.Cut(f[0], "%")
		s := sense{lemma, string(" nvara"[key[0]-'0']) + f[1], number(f[2], 10), number(f[3], 10)}
		if w.synsets[s.synset] == nil {
			return nil, fmt.Errorf("index.sense does not match the data files at %s", f[0])
		}
		w.senses = append(w.senses, s)
	}
	return w, nil
}

func parseSynset(pos string, f []string) *synset {
	s := &synset{pos: pos, topic: number(f[1], 10)}
	at := 4
	for range number(f[3], 16) {
		lemma, _, _ := strings.Cut(f[at], "(")
		s.lemmas = append(s.lemmas, lemma)
		at += 2
	}
	for n := range number(f[at], 10) {
		p := f[at+1+4*n:]
		s.pointers = append(s.pointers, pointer{p[0], strings.Replace(p[2], "s", "a", 1) + p[1], number(p[3][:2], 16), number(p[3][2:], 16)})
	}
	return s
}

func number(s string, base int) int {
	n, _ := strconv.ParseInt(s, base, 32) // the files are machine-written
	return int(n)
}
