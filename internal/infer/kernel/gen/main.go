// Gen writes the kernels' assembly into the current folder.
//
// Each kernel is written once, in tile.go and rows.go, for an abstract vector
// machine. x86.go and neon.go spell that machine's instructions.
package main

import (
	"log"
	"os"
)

func main() {
	for name, text := range files() {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// files returns the text of each generated file, by name.
func files() map[string]string {
	return map[string]string{
		"avx512_amd64.s": generate(newAVX512()),
		"avx2_amd64.s":   generate(newAVX2()),
		"neon_arm64.s":   generate(newNEON()),
	}
}

func generate(m machine) string {
	multiplyPanel(m)
	widen(m)
	gelu(m)
	softmax(m)
	layerNorm(m)
	return m.text()
}
