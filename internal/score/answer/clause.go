package answer

import (
	"slices"
	"strings"
)

type clause struct {
	words
	purpose Purpose
}

// marked is the roles without which a sentence is a plain statement.
const marked = negation | courtesy | further | assent | aside | presenting | source | work | paper | surface | citing | unknown | lacking | scope | referring | contacting | asking

// splitClauses parts words at punctuation and before conjunctions.
func splitClauses(ws words, clauses []clause) []clause {
	from := 0
	for i := 1; i <= len(ws); i++ {
		if i == len(ws) || ws[i].parted || startsClause(ws[from:i], ws[i:]) {
			clauses, from = append(clauses, clause{words: ws[from:i]}), i
		}
	}
	return clauses
}

func startsClause(before, rest words) bool {
	const lookAhead = 6
	switch w := rest[0]; {
	case len(before) == 1 && before[0].is(joiner|contrast):
		return false
	case w.is(contrast) && len(rest) > 1 && rest[1].is(negation|given|knowledge) && before[len(before)-1].is(self|verb):
		return false // "Ich habe jedoch keine Informationen"
	case w.is(joiner) && w.is(glue) && !w.is(and|or): // "so", but not "so much"
		return rest[1:].opensWith(pronoun | determiner)
	case w.is(reason):
		next := rest[1:min(len(rest), lookAhead)]
		return next.has(verb|figure) && !next.opensWith(saying|figure|preposition)
	}
	return rest[0].is(joiner | contrast)
}

// classify finds the purpose of each clause of a sentence. said is the claim before it.
func classify(text string, clauses []clause, said string) {
	lastListed := -1
	for i, c := range clauses {
		if c.opensWith(and | or) {
			lastListed = i
		}
	}
	for i := range clauses {
		c := &clauses[i]
		leadsIn := startsWithColon(text[c.words[len(c.words)-1].End:])
		var previous clause
		if i > 0 {
			previous = clauses[i-1]
		}
		switch {
		case isRefusal(text, c.words):
			c.purpose = Refusing
			claimTopic(clauses[:i], c.words)
			if i == 1 && len(previous.words) == 1 && previous.has(yes) && previous.has(denied) {
				clauses[0].purpose = Refusing // "No, I don't know."
			}
		case isAttribution(c.words) && !isRate(text, c.words) && !valuePattern.MatchString(text[c.words[0].Start:c.words[len(c.words)-1].End]) &&
			(len(clauses) > 1 || leadsIn || said != "" || c.has(source)), // alone, "Based on the fee table" is the answer
			isCitingLeadIn(c.words) && leadsIn, len(clauses) == 1 && isAboutSources(text, c.words):
			c.purpose = Attributing
		case previous.purpose == Attributing && isSilence(c.words):
			c.purpose = Refusing
		case i > 0 && i == len(clauses)-1 && previous.purpose == Stating && !previous.opensWith(supposing) && previous.has(verb) && isPointerToTitle(text, c.words):
			c.purpose = Attributing
		case isCourtesy(text, c.words, said), isAnnouncement(c.words, leadsIn):
			c.purpose = Chatting
		case isReferral(c.words) && (c.has(referring|contacting) || previous.purpose == Redirecting):
			c.purpose = Redirecting
		case previous.purpose == Refusing && continuesRefusal(c.words, i < lastListed):
			c.purpose = Refusing
		case previous.purpose != Stating && c.opensWith(joiner|asking) && len(c.words) > 1 && c.only(glue|chat|given) && c.has(chat):
			c.purpose = previous.purpose // "or need help"
		case previous.purpose == Chatting && previous.has(courtesy|further) && c.only(glue|chat) && c.has(chat) && !c.has(verb):
			c.purpose = Chatting // "just reach out"
		}
	}
	for i := len(clauses) - 2; i >= 0; i-- {
		// "If you need anything, let me know."
		c, next := &clauses[i], clauses[i+1:]
		if c.purpose != Stating || !c.opensWith(supposing) {
			continue
		}
		if next[0].purpose != Stating && c.only(glue|chat|given|knowledge) {
			c.purpose = next[0].purpose
		}
		// "To reset it, I am unable to help" names the refusal's topic first.
		if i == 0 && !c.has(figure) && !slices.ContainsFunc(next, func(c clause) bool { return c.purpose == Stating }) &&
			slices.ContainsFunc(next, func(c clause) bool { return c.purpose == Refusing }) {
			c.purpose = Refusing
		}
	}
}

// claimTopic adds to a refusal the start of its subject: "Price and size are not mentioned."
func claimTopic(before []clause, refusal words) {
	if len(before) == 0 || !refusal.opensWith(and|or) || refusal[1:].opensWith(glue|negation|source) {
		return
	}
	if c := &before[len(before)-1]; c.purpose == Stating && !c.has(verb|figure|yes) && c.others(glue) <= 2 {
		c.purpose = Refusing
	}
}

// statement returns what a sentence asserts, in its own words, or "".
func statement(text string, clauses []clause, refuses bool) string {
	signsOff := slices.ContainsFunc(clauses, func(c clause) bool {
		return c.purpose != Stating && c.has(further) || c.purpose == Redirecting && c.has(courtesy) && c.has(asking)
	})
	keep := func(c clause) bool { return c.purpose == Stating || c.purpose == Redirecting && !refuses && !signsOff }
	first := slices.IndexFunc(clauses, keep)
	if first < 0 {
		return ""
	}
	// "If it arrives broken, let us know" needs both its parts.
	if clauses[first].opensWith(supposing) && !strings.HasSuffix(text, ":") {
		keep = func(c clause) bool { return c.purpose != Refusing && c.purpose != Attributing }
	}
	var out strings.Builder
	for i := first; i < len(clauses); i++ {
		if !keep(clauses[i]) {
			continue
		}
		from := i
		// A courtesy in mid-sentence stays, as the rest may not read without it.
		for next := i + 1; next < len(clauses) && (keep(clauses[next]) || clauses[next].purpose == Chatting && !clauses[next].has(presenting)); next++ {
			if keep(clauses[next]) {
				i = next
			}
		}
		writePart(&out, text, clauses, from, i)
	}
	claim := out.String()
	if claim == text {
		return text
	}
	if end := lastRune(text); strings.ContainsRune(".!?:。！？：", end) && !strings.HasSuffix(claim, string(end)) {
		claim += string(end)
	}
	if !strings.HasPrefix(text, claim[:min(len(claim), 4)]) {
		return capitalise(claim)
	}
	return claim
}

// writePart writes the clauses from one index to another, inclusive.
func writePart(out *strings.Builder, text string, clauses []clause, from, to int) {
	head, tail := clauses[from].words, clauses[to].words
	skip := 0
	if from > 0 && out.Len() == 0 && len(head) > 1 && head[0].is(joiner|contrast) && head[0].is(glue|aside) {
		skip = 1
	}
	skip += countPreamble(text, head[skip:])
	start, end := 0, len(text)
	if from > 0 || skip > 0 {
		start = head[skip].Start
		for start > 0 && strings.IndexByte(`"'[-+~<>#@/.`, text[start-1]) >= 0 {
			start--
		}
	}
	if n := countPostscript(text, tail); n > 0 && tail[len(tail)-n].Start > start {
		end = tail[len(tail)-n].Start
	} else if to+1 < len(clauses) {
		end = clauses[to+1].words[0].Start
	}
	part := text[start:end]
	if end < len(text) {
		part = strings.TrimRight(part, " ,;(—–-，；（、")
	}
	if strings.Count(part, ")") > strings.Count(part, "(") {
		part = strings.Replace(part, ")", "", 1)
	}
	if out.Len() > 0 {
		if head[0].is(joiner|contrast) || clauses[from-1].purpose != Attributing && !strings.HasSuffix(out.String(), ":") {
			out.WriteByte(',')
		}
		out.WriteByte(' ')
	}
	out.WriteString(part)
}
