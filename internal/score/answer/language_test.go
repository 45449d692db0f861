package answer

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsEnglish(t *testing.T) {
	for _, text := range []string{
		"", "42", "Paris", "24 months", "5 μg", fact, "Los Angeles, Las Vegas, El Paso", "The café serves crème brûlée to all of its guests.",
		"Tokyo is written 東京.", "Ludwig van der Rohe was born in Aachen.", "Cells die.",
	} {
		assert.True(t, IsEnglish(text), text)
	}
	for _, text := range []string{
		"Die Garantie gilt 24 Monate.", "La garantía dura 24 meses.", "La garantie est de 24 mois.", "保修期是24个月。", "Гарантия 24 месяца.", "保証は24か月です。",
		"Gwarancja obowiązuje przez 24 miesiące.", "Garansi ketel ini berlaku selama dua tahun sejak tanggal pembelian dan mencakup semua suku cadang.",
	} {
		assert.False(t, IsEnglish(text), text)
	}
}
