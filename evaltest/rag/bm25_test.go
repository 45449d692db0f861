package rag_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

func search(t *testing.T, r rag.Retriever, chunks []strategies.Chunk, question string, k int) []strategies.Chunk {
	t.Helper()
	index, err := r.Index(t.Context(), chunks)
	require.NoError(t, err)
	found, err := index.Search(t.Context(), rag.Query{Text: question}, k)
	require.NoError(t, err)
	return found
}

// Each question inflects or joins its words otherwise than the text that
// answers it. All the texts share one index.
func TestBM25InManyLanguages(t *testing.T) {
	answers := map[string]string{
		"Who repairs bridges?":             "The council repaired the bridge in May.",
		"Who sweeps chimneys?":             "The landlord has each chimney swept in May.",
		"Wann endet mein Vertrag?":         "Der Arbeitsvertrag läuft bis Oktober.",
		"Wer putzt STRASSEN?":              "Die Stadt reinigt jede Straße am Montag.",
		"Quand ferment les ecoles ?":       "L’école fermera en juillet.",
		"¿Cuándo llegaron los pescadores?": "El pescador llegó en marzo.",
		"Missä kirjasto sijaitsee?":        "Kirjastossa on kolme kerrosta.",
		"Kütüphane nerede?":                "KÜTÜPHANELERİMİZ merkezdedir.",
		"Gdzie są biblioteki?":             "W bibliotece jest czytelnia.",
		"Πού είναι οι βιβλιοθήκες;":        "Η ΒΙΒΛΙΟΘΗΚΗ ανοίγει νωρίς.",
		"Кто построил мосты?":              "Строительство моста завершилось весной.",
		"Где растут елки?":                 "Под ёлкой лежал снег.",
		"متى تفتح المكتبات؟":               "وبِالمدينةِ مَكْتَبَةٌ كبيرة.",
		"أين يعمل المعلمون؟":               "سافر معلم إلى القاهرة.",
		"أين أشتري تذكرة؟":                 "تُباع التذاكر قرب الرصيف.",
		"कम्पनी किसने बनाई?":               "मोहन ने कंपनी शुरू की।",
		"איפה ספר?":                        "הַסֵּפֶר מונח על השולחן.",
		"लड़कियाँ कहाँ हैं?":               "एक लडकी विद्यालय गई।",
		"नदियों में क्या मिलता है?":        "उस नदी का पानी ठंडा था।",
		"ห้องสมุดเปิดกี่โมง":               "นักเรียนเข้าห้องสมุดได้ตั้งแต่แปดนาฬิกา",
		"ใครซ่อมสะพาน":                     "เทศบาลเปิดสะพานหลังการซ่อมแซมเสร็จ",
		"图书馆几点开门？":                         "市图书馆每天八点开放。",
		"谁养猫？":                             "邻居的猫很胖。",
		"コンピューターはどこですか":                    "新しいｺﾝﾋﾟｭｰﾀｰを二階に置いた。",
		"電車はいつ出ますか":                        "始発の電車は五時に出発します。",
		"도서관은 언제 엽니까?":                     "시립도서관에서 책을 빌렸다.",
		"Thư viện ở đâu?":                  "Thu vien nam canh cong vien.",
		"Which order cost 1200 (not 120)?": "Invoice ＡＢ came to 1,200.",
	}
	var chunks []strategies.Chunk
	for _, text := range answers {
		chunks = append(chunks, strategies.Chunk{Text: text})
	}
	for question, want := range answers {
		found := search(t, rag.BM25{}, chunks, question, 3)
		if assert.NotEmpty(t, found, question) {
			assert.Equal(t, want, found[0].Text, question)
		}
	}
}

func TestBM25ReturnsOnlyMatches(t *testing.T) {
	chunks := []strategies.Chunk{{Doc: "a", Text: "Otters swim."}, {Doc: "a", Text: "Herons wade."}, {Doc: "a", Text: "?!"}}
	assert.Equal(t, chunks[:1], search(t, rag.BM25{}, chunks, "otter", math.MaxInt))
	for _, question := range []string{"", "?!", "badger", "\xff\x00", strings.Repeat("y", 1<<20)} {
		assert.Empty(t, search(t, rag.BM25{}, chunks, question, 5))
	}
	assert.Empty(t, search(t, rag.BM25{}, nil, "otter", 5))
}

func TestBM25ReadsAroundAChunk(t *testing.T) {
	chunks := []strategies.Chunk{
		{Doc: "a", Text: "Consider the heron."}, {Doc: "a", Text: "Its diet is frogs."},
		{Doc: "b", Text: "Consider the otter."}, {Doc: "b", Text: "Its diet is crabs."},
	}
	assert.ElementsMatch(t, chunks[2:], search(t, rag.BM25{}, chunks, "otter diet", 2))

	chunks[3].Doc = "c"
	assert.Equal(t, []string{"b", "a", "c"}, docsOf(search(t, rag.BM25{}, chunks, "otter diet", 3)), "not across documents")

	chunks[3].Headings = []string{"Mammals", "Otters"}
	assert.Equal(t, []string{"c"}, docsOf(search(t, rag.BM25{}, chunks, "otter diet", 1)), "headings count")
}

func TestBM25DiscountsWordsOfAsking(t *testing.T) {
	chunks := loose("Who, indeed?", "Bees dance in the hive.", "Bees sting.", "The WHO met in Geneva.")
	assert.Equal(t, chunks[2].Text, search(t, rag.BM25{}, chunks, "Who keeps bees?", 1)[0].Text)
	assert.Equal(t, chunks[0].Text, search(t, rag.BM25{}, chunks, "WHO bees", 1)[0].Text, "capitals make it a name")
	assert.Len(t, search(t, rag.BM25{}, chunks, "who", 5), 2)
}
