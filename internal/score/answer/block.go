package answer

import (
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/internal/text/sentence"
)

type blockKind uint8

const (
	paragraph blockKind = iota
	title
	item
	verbatim // code, or the statement of a table's cell
)

// block is a line of the answer, or several that wrap, without markup and citations.
type block struct {
	kind   blockKind
	indent int
	text   string
}

// readBlocks parts an answer into blocks, and leaves out its lists of sources.
func readBlocks(text string) []block {
	var blocks []block
	lines := strings.Split(text, "\n")
	inSources, offset := false, 0
	for i := 0; i < len(lines); {
		line, n := lines[i], 1
		trimmed := strings.TrimSpace(line)
		switch rows := countRows(lines[i:]); {
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			for i+n < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[i+n]), "```") {
				n++
			}
			if code := strings.Join(strings.Fields(strings.Join(lines[i+1:i+n], " ")), " "); code != "" {
				blocks = append(blocks, block{kind: verbatim, text: code})
			}
			n = min(n+1, len(lines)-i)
		case rows > 0:
			n = rows
			for _, s := range tableStatements(lines[i:i+n], text) {
				blocks = append(blocks, block{kind: verbatim, text: s})
			}
		case trimmed != "":
			for end := offset + len(line); i+n < len(lines) && wraps(text, end, lines[i+n-1], lines[i+n]); n++ {
				end += 1 + len(lines[i+n])
			}
			if n > 1 {
				line = strings.Join(strings.Fields(strings.Join(lines[i:i+n], " ")), " ")
			}
			b, dropped := readBlock(line), false
			if dropped, inSources = isSourceLine(line, b, inSources, len(blocks) > 0); !dropped && strings.ContainsFunc(b.text, isAlphanumeric) {
				blocks = append(blocks, b)
			}
		}
		for _, l := range lines[i : i+n] {
			offset += len(l) + 1
		}
		i += n
	}
	return blocks
}

// wraps reports whether the line feed at end is inside a sentence. Bots seldom wrap lines, so it takes a sure sign.
func wraps(text string, end int, line, next string) bool {
	line, next = strings.TrimSpace(line), strings.TrimSpace(next)
	if line == "" || next == "" || !isAlphanumeric(lastRune(line)) && lastRune(line) != ',' || markerEnd(next) > 0 || !isAlphanumeric(firstRune(next)) {
		return false
	}
	const shortestWrapped = 40
	goesOn := next[0]-'a' < 26 && len(line) >= shortestWrapped || lastRune(line) == ',' && len(line) >= shortestWrapped || rolesOf(lastWord(line))&(determiner|preposition|copula|and) != 0
	return goesOn && !strings.Contains(line, "://") && sentence.Wrapped(text, end)
}

func readBlock(line string) block {
	text := strings.TrimLeft(line, " \t")
	b := block{indent: len(line) - len(text)}
	for strings.HasPrefix(text, "> ") && !isDigit(text[min(2, len(text)-1)]) {
		text = text[2:]
	}
	if rest := strings.TrimLeft(text, "#"); rest != text && strings.HasPrefix(rest, " ") {
		b.kind, text = title, rest[1:]
	}
	if n := markerEnd(text); n > 0 {
		text = text[n:]
		if b.kind != title {
			b.kind = item
		}
	}
	text = strings.TrimSpace(text)
	bold := len(text) > 4 && strings.HasPrefix(text, "**") && strings.Index(text[2:], "**") == len(text)-4
	b.text = cleanLine(text)
	if n := markerEnd(b.text); n > 0 && strings.HasPrefix(text, "**") { // "**1. Unplug it**"
		b.text = strings.TrimSpace(b.text[n:])
	}
	if b.kind == paragraph && strings.ContainsRune(ticks+crosses, firstRune(text)) {
		b.kind = item
	}
	if bold && b.kind == paragraph && isAlphanumeric(lastRune(b.text)) {
		b.kind = title
	}
	b.text = withoutInlineNumbers(b.text)
	return b
}

var numberedPattern = regexp.MustCompile(`^(?:(?:\d{1,2}[.)]|\(\d{1,2}\)|[a-h]\)|\([a-h]\)|(?i:step|schritt|paso|étape) \d{1,2} ?[:.)–-])\s+|\d{1,2}、|（\d{1,2}）|\d\x{fe0f}?\x{20e3}\s*)\S`)

// markerEnd returns the length of the bullet or list number that text starts with, or 0.
func markerEnd(text string) int {
	r := firstRune(text)
	if n := len(string(r)); strings.ContainsRune("•◦▪‣·", r) || strings.ContainsRune("-*+–", r) && strings.HasPrefix(text[n:], " ") {
		return n
	}
	if !strings.ContainsAny(text[:min(len(text), 11)], "0123456789)") {
		return 0
	}
	m := numberedPattern.FindString(text[:min(len(text), 24)])
	if m == "" {
		return 0
	}
	n := len(m) - len(string(lastRune(m)))
	if n < 0 || strings.Contains(m, ". ") && rolesOf(text[n:wordEnd(text, n)])&month != 0 && rolesOf(text[n:wordEnd(text, n)])&glue == 0 || strings.HasPrefix(text[n:], "Jahrhundert") {
		return 0 // a German date
	}
	return n
}

var footnotePattern = regexp.MustCompile(`^\s*(?:[-*] )?(?:\[\^?\w{1,8}\]|【\d+】|[¹²³⁴⁵⁶⁷⁸⁹]):?\s`)

// longestHeading bounds, in bytes, the line above a list of sources.
const longestHeading = 40

// isSourceLine reports whether a line belongs to a list of sources, and whether the list goes on.
func isSourceLine(line string, b block, inSources, hasBody bool) (dropped, goesOn bool) {
	if len(b.text) <= longestHeading && hasBody {
		if ws, _ := readWords(b.text, nil); isSourceHeading(ws) {
			return true, true
		}
	}
	footnote := strings.ContainsAny(line[:min(len(line), 6)], "[【¹²³⁴⁵⁶⁷⁸⁹") && footnotePattern.MatchString(line)
	if !inSources && (!footnote || !hasBody) {
		return false, false
	}
	text := strings.TrimLeft(b.text, ": ")
	bare := strings.TrimSpace(line)
	bare = strings.TrimSpace(bare[markerEnd(bare):])
	onlyLink := strings.HasPrefix(bare, "[") && strings.HasSuffix(bare, ")") && strings.Count(bare, "](") == 1
	if onlyLink { // its text is a page's title, which may be a question
		ws, _ := readWords(text, nil)
		onlyLink = strings.HasSuffix(text, "?") || ws.opensWith(asking) || isTitle(text, ws)
	}
	return onlyLink || isReference(text, inSources && (footnote || b.kind == item)), inSources && (footnote || b.kind == item || isReference(text, false))
}
