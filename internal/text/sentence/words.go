package sentence

import "strings"

// The lists are switches, not maps, so that they cost nothing at start-up.

// shortForm says what may follow an abbreviation.
type shortForm int

const (
	none      shortForm = iota
	prefix              // always leads into more: "e.g."
	title               // leads into a name, but is also a word or a unit: "Gen.", "ms."
	numbering           // leads into a number, but is also a word: "No."
	suffix              // may also close a sentence: "etc."
)

func abbreviation(word string) shortForm {
	if len(word) > 12 {
		return none
	}
	switch strings.ToLower(word) {
	case "mr", "mrs", "messrs", "prof", "e.g", "i.e", "cf", "vs", "viz", "approx", "incl", "excl", "esp",
		"z.b", "d.h", "u.a", "bzw", "vgl", "ggf", "evtl", "inkl", "zzgl", "sog", "bspw", "gem",
		"mme", "mlle", "sra", "srta", "dra", "dott", "p.ej", "ej", "dhr", "mevr", "bijv",
		"т.е", "т.к", "напр", "проф", "акад", "ул", "просп", "डॉ", "प्रो", "श्री":
		return prefix
	case "dr", "drs", "ms", "mx", "st", "mt", "ft", "fr", "hr", "sr", "rev", "hon", "gen", "col", "maj", "capt", "cpt",
		"lt", "sgt", "cpl", "cmdr", "adm", "gov", "sen", "rep", "pres", "supt", "insp", "ing", "sig",
		"mio", "mrd", "св", "им", "тов":
		return title
	case "no", "nos", "nr", "fig", "figs", "eq", "eqs", "ref", "refs", "vol", "vols", "pp", "ch", "chap", "sec", "sect",
		"art", "para", "tab", "ver", "ext", "tel", "ca", "est", "op", "abb", "abs", "kap", "bd", "pág", "núm", "apt", "ste",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "okt", "dez",
		"mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun", "min", "max", "avg", "rs",
		"стр", "рис", "табл", "см", "ок":
		return numbering
	case "etc", "al", "inc", "ltd", "co", "corp", "bros", "jr", "esq", "dept", "univ", "assn", "ave", "blvd", "rd",
		"ed", "eds", "misc", "resp", "spp", "sp", "lb", "lbs", "oz", "sq", "hrs", "govt", "a.m", "p.m",
		"usw", "str", "chr", "jh", "др", "пр", "гг", "руб", "тыс", "млн", "млрд":
		return suffix
	}
	return none
}

// opensSentence reports whether word, as capitalised, is far likelier to begin
// a sentence than to continue a name.
func opensSentence(word string) bool {
	switch word {
	case "The", "This", "That", "These", "Those", "There", "Then", "They", "Their", "It", "Its", "He", "His", "She", "Her",
		"We", "Our", "You", "Your", "In", "On", "At", "As", "If", "But", "And", "For", "When", "While", "What", "Why", "How",
		"However", "After", "Although", "Because", "Since", "Some", "Most", "Many", "Each", "Please",
		"Der", "Die", "Das", "Es", "Er", "Sie", "Wir", "Il", "Elle", "Это", "Он", "Она", "Они", "Мы":
		return true
	}
	return false
}

// followsTime reports whether word is a day or a time zone, as after "p.m.".
func followsTime(word string) bool {
	return strings.HasSuffix(word, "day") || word == "Eastern" || word == "Pacific" || len(word) > 1 && word == strings.ToUpper(word)
}

// leadsOn reports whether a line that ends in word must go on in the next.
func leadsOn(word string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "and", "or", "but", "as", "that",
		"is", "are", "was", "were", "und", "von", "mit", "de", "la", "le", "et", "y", "и", "в", "на":
		return true
	}
	return germanArticle(word)
}

func germanArticle(word string) bool {
	switch word {
	case "der", "die", "das", "des", "dem", "den", "am", "im", "vom", "zum", "zur", "beim", "ins", "seinem", "ihrem",
		"Der", "Die", "Das", "Am", "Im", "Vom", "Zum":
		return true
	}
	return false
}

// germanDateWord leaves out the months that English spells alike.
func germanDateWord(word string) bool {
	switch word {
	case "Januar", "Februar", "März", "Mai", "Juni", "Juli", "Oktober", "Dezember", "Jahrhundert", "Jahrhunderts":
		return true
	}
	return false
}
