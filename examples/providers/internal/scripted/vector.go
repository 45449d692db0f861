package scripted

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"
)

// Vector is what every embedding model returns for text. Texts that share
// words are close. Each word has a random direction of its own, so texts that
// share none still do not tie, which a vector store would settle by chance.
func Vector(text string) []float32 {
	vector := make([]float32, 256)
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		direction := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(word))))
		for i := range vector {
			vector[i] += float32(direction.NormFloat64())
		}
	}
	length := float32(math.Sqrt(dot(vector, vector)))
	for i := range vector {
		vector[i] /= length
	}
	return vector
}

// Vector64 is [Vector] for the SDKs that decode into float64.
func Vector64(text string) []float64 {
	var vector []float64
	for _, x := range Vector(text) {
		vector = append(vector, float64(x))
	}
	return vector
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}
