package terms

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"It's 3.14, or 1,200; 2008,2009. v1.2": "It s 3.14 or 1,200 2008 2009 v1.2",
		"snake_case\xffe\u0301tat 🙂":           "snake case e\u0301tat",
		"हिन्दी में।":                          "हिन्दी में",
		"用Go写书，好":                              "用 Go 写 写书 书 好",
		"เวลาน้ำ":                              "เว เวลา ลา ลาน้ำ น้ำ",
		"책을":                                   "책 책을 을",
		"\u0301 ,.":                            "",
	} {
		assert.Equal(t, want, strings.Join(slices.Collect(Words(text)), " "), text)
	}
}

func TestTermsThatMatch(t *testing.T) {
	for _, forms := range []string{
		"connect Connected CONNECTIONS con\u00adnecting ｃｏｎｎｅｃｔ", "ﬁle file", "café cafe\u0301 CAFE", "Straße STRASSE",
		"İzmir izmir", "ΟΔΟΣ οδός", "книга книгами КНИГУ", "новый нового", "ёж еж",
		"كتاب الكتاب والكتاب بالكتاب كِتَاب كتـاب كتابها", "أحمد احمد", "وزير الوزير", "مدرسة المدرسه",
		"लड़का लड़के लड़कों लडकियाँ", "भाषा भाषाओं भाषाएँ", "हिन्दी हिंदी", "सम्बन्ध संबंध", "שָׁלוֹם שלום",
		"1200 1,200 1.200 ١٢٠٠ १२०० １２００", "3.5 3,5", "ガ ｶﾞ カ\u3099", "한 \u1112\u1161\u11ab",
	} {
		var got []string
		for form := range strings.FieldsSeq(forms) {
			for word := range Words(form) {
				got = append(got, Term(word))
			}
		}
		assert.Len(t, got, len(strings.Fields(forms)), forms)
		assert.Len(t, slices.Compact(got), 1, forms)
	}
}

func TestTermsThatDiffer(t *testing.T) {
	for _, pair := range [][2]string{{"3.5", "35"}, {"0.125", "0125"}, {"カ", "ガ"}, {"ป่า", "ป้า"}, {"किला", "केला"}, {"अन्य", "अंय"}, {"йод", "иод"}} {
		assert.NotEqual(t, Term(pair[0]), Term(pair[1]))
	}
}

func TestShortcutsAgreeWithUnicode(t *testing.T) {
	for r := range rune(0x10000) {
		if !mayFold(r) && (norm.NFKC.String(string(r)) != string(r) || Fold("É"+string(r)) != "e"+string(r)) {
			t.Errorf("%U folds", r)
		}
	}
}

func TestLexiconFindsExactlyTheRelatedTerms(t *testing.T) {
	vocabulary := map[string]int32{}
	for term := range strings.FieldsSeq(`talo talossa talosta taloudellinen steuer einkommensteuer einkommen steuerfrei
		art party 12345 12346 code1 code2 ספר הספר והספר מספרים 图书馆员 图书馆长 كلب كلاب تذكر تذاكر باب بيب`) {
		vocabulary[term] = 0
	}
	lexicon := NewLexicon(vocabulary)
	names := func(term string) (found []string) {
		for _, related := range lexicon.RelatedTo(term) {
			found = append(found, related.Term)
		}
		return found
	}
	assert.Equal(t, []string{"talo", "talosta"}, names("talossa"))
	assert.Equal(t, []string{"einkommen", "steuer"}, names("einkommensteuer"))
	assert.Equal(t, []string{"הספר", "והספר"}, names("ספר"))
	assert.Equal(t, []string{"كلاب"}, names("كلب"))
	assert.Equal(t, []string{"تذكر"}, names("تذاكر"))
	for _, term := range []string{"باب", "art", "12345", "code1", "图书馆员", ""} {
		assert.Empty(t, names(term), term)
	}
	for a := range vocabulary {
		for b := range vocabulary {
			assert.Equal(t, Relatedness(a, b) > 0, slices.Contains(names(a), b), "%s and %s", a, b)
		}
	}
}

func TestQuestion(t *testing.T) {
	assert.Equal(t, []QuestionTerm{{"who", false}, {"fund", false}, {"the", true}, {"not", false}}, Question("Who funds the WHO? Not funding"))
	assert.Equal(t, []QuestionTerm{{"犬", false}, {"犬は", false}, {"は", true}}, Question("犬は？"))
	for word := range minorWords() {
		assert.Contains(t, slices.Collect(Words(word)), word, "no question could hold it")
	}
}
