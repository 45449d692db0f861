package words

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(r rune) bool { return r >= '0' && r <= '9' || r >= '０' && r <= '９' }

// numberKey is the key of every number with the value.
func numberKey(value float64) uint64 {
	// Dropping the last bits makes 1.1 million equal 1,100,000.
	return (math.Float64bits(value)+1<<5)>>6 ^ 0x5bd1e9955bd1e995
}

func number(value float64, role Role) *Term {
	return &Term{Kind: Number, Key: numberKey(value), Value: value, Role: role}
}

// digitRun appends the digits at text[at] to buf, and returns their end.
func digitRun(buf []byte, text string, at int) ([]byte, int) {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isDigit(r) {
			break
		}
		buf = append(buf, '0'+byte(r&0xf))
		at += size
	}
	return buf, at
}

// readNumber reads the number at text[start], and returns its end.
func (s *scanner) readNumber(text string, start int) (*Term, int) {
	var space [32]byte
	buf, at := digitRun(space[:0], text, start)
	thousands, decimal := ',', '.'
	if s.language == German {
		thousands, decimal = decimal, thousands
	}
	// One part of a date or version such as 5.3.2024 stands alone.
	dotted := start > 1 && text[start-1] == '.' && isDigit(rune(text[start-2]))
	alt := 0.0
	for grouped := len(buf) <= 3 && buf[0] != '0'; at < len(text) && !dotted; {
		mark, size := utf8.DecodeRuneInString(text[at:])
		more, end := digitRun(buf, text, at+size)
		added := len(more) - len(buf)
		goesOn := end+1 < len(text) && rune(text[end]) == mark && isDigit(rune(text[end+1]))
		if added == 2 && grouped && mark == ',' && startsIndianGroups(text[at:]) || added == 3 && grouped && (mark == thousands || strings.ContainsRune(" '’\u00a0\u202f\u2009", mark) || mark == decimal && goesOn) {
			buf, at = more, end
			continue
		}
		switch {
		case added == 0 || goesOn && mark != ':' || mark == ',' && start > 1 && text[start-1] == ',' && isDigit(rune(text[start-2])):
		case mark == '.' || mark == ',' && (decimal == ',' || added < 3):
			if added == 3 && grouped && s.language == German {
				alt = parseDigits(more)
			}
			buf, at = digitRun(append(buf, '.'), text, at+size)
		case mark == ':' && added == 2 && len(buf) <= 2:
			return number(parseDigits(buf)+parseDigits(more[len(buf):])/60, 0), end
		case mark == '/' && added == 1 && len(buf) == 1 && buf[0] < more[1]:
			return number(parseDigits(buf)/parseDigits(more[1:]), 0), end
		}
		break
	}
	t := number(parseDigits(buf), 0)
	t.AltValue = alt
	if _, fraction, _ := bytes.Cut(buf, []byte(".")); len(bytes.Trim(fraction, "0")) > 0 {
		t.decimals = uint8(min(len(fraction), longestWord))
	}
	if len(buf) > 15 { // an identifier, too long for a float64 to tell from its neighbours
		t.Key, t.Value = hash(buf), float64(hash(buf)>>12)
	}
	if before := text[:start]; strings.HasSuffix(before, " -") || strings.HasSuffix(before, "−") || before == "-" {
		t = number(-t.Value, 0)
	}
	if len(text) >= at+2 && !letterAt(text, at+2) {
		switch text[at : at+2] {
		case "st", "nd", "rd", "th":
			t.Role |= Ordinal
			at += 2
		case "er": // 1970er
			at += 2
		}
	}
	if scale, size := suffixScale(text[:start], text[at:]); size > 0 {
		scaled := number(t.Value*scale, 0)
		if size == 1 { // the letter may be part of a label, as in "401k"
			scaled.AltValue = t.Value
		}
		return scaled, at + size
	}
	return t, at
}

// startsIndianGroups recognises the ",00,000" of 5,00,000: groups of two digits, and a last of three.
func startsIndianGroups(text string) bool {
	const mostGroups = 6
	text = text[:min(len(text), longestWord)]
	for range mostGroups {
		rest, ok := strings.CutPrefix(text, ",")
		text = strings.TrimLeft(rest, "0123456789")
		if digits := len(rest) - len(text); !ok || digits != 2 {
			return ok && digits == 3
		}
	}
	return false
}

// suffixScale reads the multiplier in "40k", "$2m" and "120万", and its length.
func suffixScale(before, after string) (scale float64, size int) {
	if letterAt(after, 0) && !letterAt(after, 1) {
		currency, _ := utf8.DecodeLastRuneInString(before)
		switch c := after[0] | 0x20; {
		case c == 'k':
			return 1e3, 1
		case c == 'm' && unicode.Is(unicode.Sc, currency):
			return 1e6, 1
		case c == 'b' && unicode.Is(unicode.Sc, currency):
			return 1e9, 1
		}
	}
	rest := strings.TrimPrefix(after, " ")
	if strings.HasPrefix(rest, "千米") || strings.HasPrefix(rest, "千克") {
		return 1, 0
	}
	scale = 1
	for i, r := range rest {
		if r < utf8.RuneSelf || i > len("千万") || chineseValue(r) < 100 {
			break
		}
		scale, size = scale*chineseValue(r), len(after)-len(rest)+i+utf8.RuneLen(r)
	}
	return scale, size
}

// temperatureScale reads the letter that follows the sign in "°C" and "° F", and returns its end.
func (s *scanner) temperatureScale(text string, at int) (*Term, int) {
	rest := strings.TrimPrefix(text[at:], " ")
	switch end := len(text) - len(rest) + 1; {
	case letterAt(rest, 1):
	case strings.HasPrefix(rest, "C"):
		return s.word("celsius"), end
	case strings.HasPrefix(rest, "F"):
		return s.word("fahrenheit"), end
	}
	return nil, 0
}

func parseDigits(digits []byte) float64 {
	v, _ := strconv.ParseFloat(string(digits[:min(len(digits), 300)]), 64) // only digits and a point get here
	return v
}

// chineseValue returns the value of a numeral, or -1.
func chineseValue(r rune) float64 {
	const numerals = "零一二三四五六七八九十"
	switch r {
	case '两':
		return 2
	case '百':
		return 100
	case '千':
		return 1e3
	case '万':
		return 1e4
	case '亿':
		return 1e8
	}
	if i := strings.IndexRune(numerals, r); i >= 0 {
		return float64(i / len("零"))
	}
	return -1
}

// chineseNumber reads the numerals at text[start], if they are no part of a word.
func (s *scanner) chineseNumber(text string, start int) (*Term, int) {
	first, size := utf8.DecodeRuneInString(text[start:])
	if v := chineseValue(first); v < 0 || v >= 100 {
		return nil, 0
	}
	if len(s.words) > 0 && s.words[len(s.words)-1].End == start {
		// 周三 is Wednesday, and 星期三 too.
		for _, prefix := range [...]string{"周", "期", "统", "唯", "之"} {
			if strings.HasSuffix(text[:start], prefix) && !strings.HasSuffix(text[:start], "分之") {
				return nil, 0
			}
		}
	}
	for _, p := range s.word(text[start : start+size]).phrases {
		if strings.HasPrefix(text[start:], p.term.form) {
			return nil, 0
		}
	}
	var total, group, digits float64
	at := start
	for _, r := range text[start:min(len(text), start+longestWord)] {
		v := chineseValue(r)
		if v < 0 {
			break
		}
		switch {
		case v < 10:
			digits = float64(digits*10) + v
		case v < 1e4:
			group, digits = group+float64(max(digits, 1)*v), 0
		default:
			total, group, digits = total+float64((group+digits)*v), 0, 0
		}
		at += utf8.RuneLen(r)
	}
	return number(total+group+digits, Spelled), at
}

// germanNumber reads compounds such as "fünfundzwanzig" and "zweihundert".
func (x *lexicon) germanNumber(form string) (float64, bool) {
	if t := x.byForm[form]; t != nil && t.Kind == Number {
		return t.Value, true
	}
	if form == "ein" || len(form) > longestWord {
		return 1, form == "ein"
	}
	for _, joint := range [...]string{"tausend", "hundert", "und"} {
		left, right, found := strings.Cut(form, joint)
		if !found {
			continue
		}
		a, okA := x.germanNumber(left)
		b, okB := x.germanNumber(right)
		if joint == "und" {
			return a + b, okA && okB
		}
		return float64(max(a, 1)*x.byForm[joint].Value) + b, (okA || left == "") && (okB || right == "")
	}
	return 0, false
}

// readCompoundNumber reads a number that may go on in words: "2.5 million", "twenty-five".
func (s *scanner) readCompoundNumber(ws []Word) (*Term, int) {
	total, group, n := 0.0, ws[0].Value, 1
scan:
	for ; n < min(len(ws), 12) && ws[n].gap == gapSpace && !ws[n-1].Is(Ordinal); n++ {
		w, spelled := &ws[n], ws[0].Is(Spelled)
		room := 10.0 // what follows must be smaller than the last place that is free
		if ws[n-1].Is(Scale) || ws[n-1].form == "and" {
			room = 100
		}
		switch {
		case w.Is(Scale) && w.Value >= 1e3:
			total, group = total+float64(group*w.Value), 0
		case w.Is(Scale):
			group *= w.Value
		case spelled && w.form == "and" && ws[n-1].Is(Scale) && n+1 < len(ws) && ws[n+1].Is(Spelled) && !ws[n+1].Is(Scale):
		case spelled && w.Is(Spelled) && w.Value < room && math.Mod(group, room) == 0 && total+group >= 20:
			group += w.Value
		default:
			break scan
		}
	}
	if n == 1 && !ws[0].Is(Spelled) {
		return ws[0].Term, n // with its AltValue
	}
	return number(total+group, ws[0].Role&Spelled|ws[n-1].Role&Ordinal), n
}

func andAHalf(ws []Word) bool {
	return len(ws) >= 3 && ws[0].form == "and" && ws[1].form == "a" && ws[2].form == "half"
}

// resolveByNeighbours settles the words whose meaning depends on a neighbour.
func (s *scanner) resolveByNeighbours(ws []Word) {
	for i := range ws {
		w := &ws[i]
		if w.Kind != Number {
			if w.Capital && w.form == "may" && (w.gap != gapSentence || i+1 < len(ws) && ws[i+1].Kind == Number) {
				w.Term = s.byForm["may_(month)"]
				if w.Term == nil {
					w.Term = s.word("mai")
				}
			}
			continue
		}
		if i > 0 && w.gap == gapSpace {
			if s.resolveByPrevious(ws[:i], w); w.Kind != Number {
				continue
			}
		}
	ahead:
		for j := i + 1; j < min(len(ws), i+4) && w.Unit == nil && ws[j].gap == gapSpace; j++ {
			next := &ws[j]
			if j == i+1 && next.Is(Ordinal) && next.Is(Spelled) && next.Value == 2 { // a 30 second wait
				next.Term = s.word("seconds")
			}
			if j == i+1 && next.Len() == 1 { // 200 C
				if scale, _ := s.temperatureScale(s.raw, next.Start); scale != nil {
					next.Term = scale
				}
			}
			switch {
			case j == i+1 && (next.form == "am" && s.language != German || next.form == "pm") && w.Value < 13:
				readClockTime(w, next)
			case next.Is(Unit):
				w.Unit = next.Term
			case j == i+1 && next.Is(Indefinite) && w.Is(Spelled) && w.Value < 1: // half an hour
			case next.Kind == Function && !next.Is(Joiner) && next.form != "to" && next.form != "bis" && next.form != "个",
				j > i+1 && next.Kind != Number:
				break ahead
			}
		}
		if w.decimals > 0 && w.Unit == nil && s.followsVersionWord(ws[:i], w) {
			w.Term = asVersion(w.Term)
		}
	}
}

func (s *scanner) resolveByPrevious(before []Word, w *Word) {
	last := &before[len(before)-1]
	switch {
	case last.Is(Unit) && precedesAmount(last.form):
		w.Unit = last.Term
	case w.Is(Ordinal) && w.Is(Spelled) && w.Value == 2 && (last.form == "per" || last.form == "each"):
		w.Term = s.word("seconds")
	case last.Is(Minus):
		w.Term = number(-w.Value, w.Role)
	case w.Value < 20 && w.Value >= 1 && (last.Is(Source) || last.Stem == "step" || last.Stem == "question" ||
		len(before) > 1 && last.Is(Link) && before[len(before)-2].Term == &citation):
		w.Term = &citation
	case w.Value >= 0 && w.Value < 12 && (last.form == "下午" || last.form == "晚上"):
		t := number(w.Value+12, w.Role)
		t.AltValue, w.Term = w.Value, t
	}
}

// citation stands for the number in "passage 2", which states no fact.
var citation = Term{Kind: Function, Role: Source | Filler}

func precedesAmount(unit string) bool {
	r, _ := utf8.DecodeRuneInString(unit)
	return unicode.Is(unicode.Sc, r) || unit == "usd" || unit == "eur" || unit == "gbp" || unit == "chf" || unit == "inr" || unit == "rs"
}

// readClockTime reads "5 pm" as 17.
func readClockTime(hour, half *Word) {
	t := number(hour.Value, hour.Role)
	if half.form == "pm" && hour.Value < 12 {
		t = number(hour.Value+12, hour.Role)
		t.AltValue = hour.Value
	}
	hour.Term = t
	hour.Unit = &Term{Key: hash(half.form), Family: hash("clock"), Role: Unit}
	half.Term = &Term{Kind: Function, form: half.form}
}

// conversionError allows for rounding: 5 miles are 8 km.
const conversionError = 0.02

// SameNumber reports whether two numbers state the same amount, whatever their
// spelling and, where it can be converted, their unit.
func SameNumber(a, b *Word) bool {
	equal := a.Key == b.Key || a.AltValue != 0 && a.AltValue == b.Value || b.AltValue != 0 && b.AltValue == a.Value
	if a.Key == b.Key && a.decimals != b.decimals && (a.Is(Version) || b.Is(Version)) {
		return false
	}
	if a.Unit == nil || b.Unit == nil || a.Unit.Key == b.Unit.Key {
		return equal
	}
	return a.Unit.Family == b.Unit.Family && a.Unit.Value != 0 && withinShare(a.Value*a.Unit.Value, b.Value*b.Unit.Value, conversionError)
}

// equalsOneUnit reports whether a number states one of a unit: "12 months", "a year".
func equalsOneUnit(n *Word, unit *Term) bool {
	return n.Unit != nil && n.Unit.Family == unit.Family && unit.Value != 0 && withinShare(n.Value*n.Unit.Value, unit.Value, conversionError)
}

// isRounded reports whether a is b rounded, as in "about 1,200" for 1,187.
func isRounded(a, b *Word) bool {
	if a.Unit != nil && b.Unit != nil && a.Unit.Key != b.Unit.Key || a.Value < 1 || a.Value != math.Trunc(a.Value) {
		return false
	}
	return !b.IsYear() && math.Abs(a.Value-b.Value) <= lastPlace(a.Value)/2 && withinShare(a.Value, b.Value, roundingError)
}

// roundingError is the most that rounding may change a number by.
const roundingError = 0.1

// lastPlace returns the greatest power of ten that divides a number of at least 1: 100 for 1,200.
func lastPlace(value float64) float64 {
	step := 1.0
	for math.Mod(value, step*10) == 0 {
		step *= 10
	}
	return step
}

func withinShare(a, b, share float64) bool {
	return math.Abs(float64(a)-float64(b)) <= share*max(math.Abs(a), math.Abs(b))
}
