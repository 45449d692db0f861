package xlsx

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// rounded reports whether shown is a number, and not the one that is held.
func rounded(shown, held string) bool {
	want, err := strconv.ParseFloat(held, 64)
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	first, last := strings.IndexFunc(shown, isDigit), strings.LastIndexFunc(shown, isDigit)
	if err != nil || first < 0 {
		return false
	}
	if first > 0 && shown[first-1] == '.' {
		first--
	}
	got, err := strconv.ParseFloat(strings.ReplaceAll(shown[first:last+1], ",", ""), 64)
	if err != nil {
		return false
	}
	if strings.Contains(shown, "%") && math.Abs(got-math.Abs(want)) > 1e-9*got {
		got /= 100
	}
	// Spreadsheets keep 15 digits.
	return math.Abs(got-math.Abs(want)) > 1e-14*math.Abs(want)
}

// isDate reports whether a style shows a number as a date or a time, such as "3 May".
func isDate(f *excelize.File, id int) bool {
	style, err := f.GetStyle(id)
	if err != nil {
		return false
	}
	if style.CustomNumFmt == nil {
		return 14 <= style.NumFmt && style.NumFmt <= 22 || 45 <= style.NumFmt && style.NumFmt <= 47
	}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(*style.CustomNumFmt) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				return true
			}
		}
	}
	return false
}
