package words

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

// gap is how strongly two words are parted.
type gap uint8

const (
	gapSpace gap = iota
	gapClause
	gapSentence
)

type scanner struct {
	*lexicon
	raw   string
	words []Word
	lower []byte
}

// scan adds the words of one passage.
func (s *scanner) scan(from, to int) {
	text := s.raw[:to]
	count := len(s.words)
	for at := from; at < to; {
		if text[at] == ' ' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		// Filling the word in where it will stay is much faster than copying it there.
		n := len(s.words)
		s.words = slices.Grow(s.words, 1)
		w := &s.words[:n+1][n]
		*w = Word{Span: span.Span{Start: at, End: at + size}}
		switch {
		case letterAt(text, at):
			s.readWord(text, w)
		case isDigit(r):
			if end := listMarkerEnd(text[from:], at-from); end > 0 {
				at = from + end
				continue
			}
			w.Term, w.End = s.readNumber(text, at)
		case isIdeograph(r):
			if w.Term, w.End = s.chineseNumber(text, at); w.Term == nil {
				w.Term, w.End = s.word(text[at:at+size]), at+size
			}
		case unicode.IsLetter(r):
			s.readWord(text, w)
		case r == '%' || r == '％' || unicode.Is(unicode.Sc, r):
			w.Term = s.word(text[at : at+size])
		case r == '°':
			if w.Term, w.End = s.temperatureScale(text, w.End); w.Term == nil {
				at += size
				continue
			}
		default:
			at += size
			continue
		}
		w.gap = gapSentence
		if n > count {
			w.gap = s.gapBetween(&s.words[n-1], w)
		}
		s.words = s.words[:n+1]
		at = w.End
	}
}

func (s *scanner) word(lower string) *Term {
	s.lower = append(s.lower[:0], lower...)
	return s.term(s.lower)
}

// readWord reads the word that starts at w.Start.
func (s *scanner) readWord(text string, w *Word) {
	lower := s.lower[:0]
	at, capitals, length := w.Start, 0, 0
scan:
	for at < len(text) {
		c := text[at]
		switch {
		case c == ' ':
			break scan
		case c >= 'a' && c <= 'z':
			from := at
			for at < len(text) && text[at]-'a' < 26 {
				at++
			}
			lower, length = append(lower, text[from:at]...), length+at-from
			continue
		case c >= 'A' && c <= 'Z':
			lower = append(lower, c+'a'-'A')
			w.Capital = w.Capital || length == 0
			capitals++
			at++
		case c == '\'' && length > 1 && letterAt(text, at+1) || c == '\'' && text[w.Start] == 'I' && letterAt(text, at+1):
			lower = append(lower, c)
			at++
		case c == '.' && at-w.Start == 2*length-1 && letterAt(text, at+1) && !letterAt(text, at+2): // U.S., a.m.
			at++
			continue
		case c < utf8.RuneSelf:
			break scan
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if r == '’' && letterAt(text, at+size) {
				r = '\''
			} else if isIdeograph(r) || !unicode.IsLetter(r) && !unicode.IsMark(r) {
				break scan
			}
			if unicode.IsUpper(r) {
				w.Capital = w.Capital || length == 0
				capitals++
			}
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
			at += size
		}
		length++
	}
	s.lower, w.End, w.Term = lower, at, s.term(lower)
	if w.Is(Unit) && capitals > 0 {
		if unit := unitsByCase[text[w.Start:at]]; unit != "" {
			w.Term = s.word(unit)
		}
	}
	if w.Kind == Function && capitals == length && length <= 3 && s.isLabel(text, w) {
		w.Term = &Term{Stem: w.form, Key: hash(w.form + "\x00"), form: w.form}
		if w.form == "us" {
			w.Term = s.term([]byte("usa"))
		}
	}
}

// unitsByCase holds the units that differ from another only in case. In lower case, "mb" is bytes.
var unitsByCase = map[string]string{
	"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit", "Tb": "terabit",
	"kBps": "kilobyte", "KBps": "kilobyte", "MBps": "megabyte", "GBps": "gigabyte", "mW": "milliwatt",
}

// isLabel tells "US" and "plan A" from "us" and "A plan".
func (s *scanner) isLabel(text string, w *Word) bool {
	if w.Len() > 1 {
		return w.form != "am" && w.form != "ok"
	}
	return w.form != "i" && w.Start >= 2 && text[w.Start-1] == ' ' && letterAt(text, w.Start-2)
}

func letterAt(text string, at int) bool {
	return at < len(text) && text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z'
}

// listMarkerEnd returns the end of the list number or citation mark at text[at], or 0.
func listMarkerEnd(text string, at int) int {
	end := at
	for end < len(text) && end-at < 3 && isDigit(rune(text[end])) {
		end++
	}
	if end == at || end-at > 2 || end == len(text) {
		return 0
	}
	before := strings.TrimRight(text[max(0, at-8):at], " \t*#(^")
	if strings.HasSuffix(before, "[") && text[end] == ']' {
		return end
	}
	if text[end] != '.' && text[end] != ')' || end+1 < len(text) && isDigit(rune(text[end+1])) {
		return 0
	}
	switch {
	case before == "" && at < 8: // may also be a German date, or the whole answer
		if text[at:end] == "1" && strings.Contains(text, "2"+text[end:end+1]) {
			return end
		}
	case before == "" || before[len(before)-1] == '\n':
		return end
	case text[at-1] != '.' && strings.IndexByte(".:;", before[len(before)-1]) >= 0 && end+2 < len(text) && text[end+1] == ' ':
		// Within a line, only a run of numbers is a list.
		n, _ := strconv.Atoi(text[at:end])
		near := text[max(0, at-listSpan):min(len(text), at+listSpan)]
		if strings.Contains(near, strconv.Itoa(n-1)+text[end:end+2]) || strings.Contains(near, strconv.Itoa(n+1)+text[end:end+2]) {
			return end
		}
	case text[at-1] == ' ' && end+2 < len(text) && text[end+1] == ' ':
		// With no mark before it, the run must be three long.
		n, _ := strconv.Atoi(text[at:end])
		label := func(n int) string { return " " + strconv.Itoa(n) + text[end:end+2] }
		earlier, later := " "+text[max(0, at-listSpan):at], text[end:min(len(text), end+listSpan)]
		if n > 1 && strings.Contains(earlier, label(n-1)) && (strings.Contains(earlier, label(n-2)) || strings.Contains(later, label(n+1))) {
			return end
		}
	}
	return 0
}

// listSpan is how many bytes apart the numbers of a list may be.
const listSpan = 1000

func (s *scanner) gapBetween(before, w *Word) gap {
	between := s.raw[before.End:w.Start]
	if between == " " || between == "" {
		return gapSpace
	}
	found, dotted := gapSpace, false
	for i, r := range between {
		switch r {
		case '。', '！', '？', '!', '?', '•':
			return gapSentence
		case '.':
			// In a row of dots, those in the middle decide nothing that the first does not.
			if (!dotted || i == len(between)-1) && s.endsSentence(before, w, between[i+1:]) {
				return gapSentence
			}
			dotted = true
		case '\n':
			if between[0] == ',' {
				continue
			}
			// A line that was only wrapped goes on in lower case, or broke off at a function word.
			wrapped := strings.TrimSpace(between) == "" && strings.Count(between, "\n") == 1 &&
				(before.Kind == Function || !w.Capital && w.Kind != Number && !w.Is(Ideograph))
			if !wrapped {
				return gapSentence
			}
		case ',', ';', ':', '(', ')', '—', '，', '；', '：', '（', '）', '、':
			found = gapClause
		}
	}
	return found
}

func (s *scanner) endsSentence(before, w *Word, after string) bool {
	if after == "" {
		return w.Capital && before.Len() > 3 && before.Kind != Number
	}
	if before.Kind == Number {
		return w.Capital && (s.language != German || before.Value > 31) || strings.Contains(after, "\n")
	}
	switch before.form {
	case "mr", "mrs", "ms", "dr", "prof", "st", "vs", "eg", "ie", "ca", "bzw", "nr", "approx", "mt", "jr",
		"mio", "mrd", "tsd", "inkl", "zzgl", "vgl", "sog", "evtl", "ggf":
		return false
	}
	if len(before.form) == 1 && before.Capital || before.form == "no" && w.Kind == Number {
		return false
	}
	return w.Capital || before.Len() > 4 || before.End < len(s.raw) && s.raw[before.End] != '.'
}

// joinPhrases joins the phrases and compound numbers among the words from an index on.
func (s *scanner) joinPhrases(from int) {
	in, out := s.words[from:], s.words[:from]
	for i := 0; i < len(in); {
		plain := i
		for i < len(in) && in[i].phrases == nil && in[i].Kind != Number && !in[i].Is(Unit) {
			i++
		}
		if out = append(out, in[plain:i]...); i == len(in) {
			break
		}
		w, n := in[i], 1
		if w.phrases != nil {
			w.Term, n = phraseAt(in[i:])
		}
		if w.Kind == Number {
			w.Term, n = s.readCompoundNumber(in[i:])
		}
		if half := in[i+n:]; w.Kind == Number && andAHalf(half) { // two and a half
			w.Term, n = number(w.Value+0.5, w.Role), n+3
			if len(half) > 3 && half[3].Is(Scale) {
				w.Term, n = number(w.Value*half[3].Value, w.Role), n+1
			}
		}
		w.End = in[i+n-1].End
		if last := len(out) - 1; w.Is(Unit) && last >= from && out[last].Is(Indefinite) && andAHalf(in[i+n:]) { // an hour and a half
			out[last].Term, w.End, n = number(1.5, Spelled), in[i+n+2].End, n+3
		}
		out = append(out, w)
		i += n
	}
	s.words = out
	s.resolveByNeighbours(out[from:])
}

func phraseAt(ws []Word) (*Term, int) {
next:
	for _, p := range ws[0].phrases {
		if len(p.rest) >= len(ws) {
			continue
		}
		for i, form := range p.rest {
			if ws[i+1].form != form || ws[i+1].gap != gapSpace {
				continue next
			}
		}
		return p.term, len(p.rest) + 1
	}
	return ws[0].Term, 1
}
