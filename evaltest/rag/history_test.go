package rag_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/ranking"
	"github.com/ragtest/ragtest/internal/score/sample"
	"github.com/ragtest/ragtest/strategies"
)

var helpPages = []strategies.Document{
	{ID: "support", Text: "Phone support is open from 9 to 5 on weekdays. On weekends it answers from 10 to 2. It is closed on public holidays."},
	{ID: "store", Text: "The store is open from 8 to 8 on weekdays. On weekends the doors open at noon. Parking is free."},
	{ID: "shipping", Text: "Shipping takes three days. It costs 5 euros. Nothing is delivered on weekends."},
	{ID: "refunds", Text: "Refunds take as long as ten days to reach your card. The cost of shipping is not paid back."},
	{ID: "password", Text: "To reset your password, choose Forgot password on the sign-in page. The link in the email expires after one hour."},
	{ID: "email", Text: "To change your email address, open Settings and choose Account. We send a link to confirm it."},
	{ID: "pro", Text: "The Pro plan includes single sign-on and audit logs. It costs 40 euros a month. You can cancel at any time."},
	{ID: "basic", Text: "The Basic plan includes five projects. It costs 10 euros a month."},
	{ID: "gift", Text: "Gift cards are sold in the store and online. They expire after two years."},
	{ID: "warranty", Text: "The warranty lasts two years and covers faults of manufacture. Batteries are covered for six months."},
}

// selfContained has the page that answers each question.
var selfContained = map[string]string{
	"When is phone support open?":                "support",
	"When is the store open?":                    "store",
	"How many days does shipping take?":          "shipping",
	"How much does shipping cost?":               "shipping",
	"How long do refunds take to reach my card?": "refunds",
	"How do I reset my password?":                "password",
	"How do I change my email address?":          "email",
	"What does the Pro plan include?":            "pro",
	"What does the Basic plan include?":          "basic",
	"How much is the Basic plan?":                "basic",
	"Where are gift cards sold?":                 "gift",
	"How long does the warranty last?":           "warranty",
	"Is parking free?":                           "store",
	"Refunds?":                                   "refunds",
	"When do gift cards expire?":                 "gift",
	"Is support open on weekends?":               "support",
	"Is the store open on weekends?":             "store",
	"How long does it take to get a refund?":     "refunds",
	"What about the warranty?":                   "warranty",
}

var followUps = []struct {
	questions []string
	page      string
}{
	{[]string{"When is phone support open?", "And on weekends?"}, "support"},
	{[]string{"When is the store open?", "And on weekends?"}, "store"},
	{[]string{"How long does shipping take?", "And on weekends?"}, "shipping"},
	{[]string{"What does the Pro plan include?", "How much does it cost?"}, "pro"},
	{[]string{"What does the Basic plan include?", "How much does it cost?"}, "basic"},
	{[]string{"Where are gift cards sold?", "When do they expire?"}, "gift"},
	{[]string{"How do I reset my password?", "When does it expire?"}, "password"},
	{[]string{"When is the store open?", "Thanks!", "And on weekends?"}, "store"},
	{[]string{"When is the store open?", "When is phone support open?", "And on weekends?"}, "support"},
	{[]string{"When is phone support open?", "When is the store open?", "And on weekends?"}, "store"},
	{[]string{"What does the Pro plan include?", "Can I cancel it?", "What is the cost?"}, "pro"},
	{[]string{"What does the Pro plan include?", "And Basic?"}, "basic"},
	{[]string{"How long does the warranty last?", "Why?"}, "warranty"},
	{[]string{"How long does the warranty last?", "Tell me more."}, "warranty"},
	{[]string{"How do I reset my password?", "I did not get the link"}, "password"},
	{[]string{"How do I change my email address?", "I did not get the link"}, "email"},
	{[]string{"When is phone support open?", "What about the store?"}, "store"},
}

// chat returns the last question, after the others and p's answers to them.
func chat(t *testing.T, p *rag.Pipeline, questions ...string) rag.Query {
	t.Helper()
	q := rag.Query{Text: questions[0]}
	for _, next := range questions[1:] {
		answer, err := p.Answer(t.Context(), q)
		require.NoError(t, err)
		q.History = append(q.History, rag.Turn{Role: "user", Content: q.Text}, rag.Turn{Role: "assistant", Content: answer.Text})
		q.Text = next
	}
	return q
}

func ask(t *testing.T, p *rag.Pipeline, questions ...string) rag.Answer {
	t.Helper()
	answer, err := p.Answer(t.Context(), chat(t, p, questions...))
	require.NoError(t, err)
	require.NotEmpty(t, answer.Contexts, questions)
	return answer
}

func TestAFollowUpFindsItsSubject(t *testing.T) {
	p := &rag.Pipeline{Docs: helpPages}
	for _, c := range followUps {
		assert.Equal(t, c.page, ask(t, p, c.questions...).Contexts[0].Doc, c.questions)
	}
}

func TestAChangeOfTopicKeepsItsOwnPassageFirst(t *testing.T) {
	p := &rag.Pipeline{Docs: helpPages}
	for question, page := range selfContained {
		alone := ask(t, p, question)
		require.Equal(t, page, alone.Contexts[0].Doc, question)
		for before := range selfContained {
			after := ask(t, p, before, question)
			assert.Equal(t, page, after.Contexts[0].Doc, "%s %s", before, question)
			assert.Equal(t, alone.Text, after.Text, "%s %s", before, question)
		}
	}
}

func TestExtractiveAnswersAFollowUp(t *testing.T) {
	onePage := documents(helpPages[0].Text + " " + helpPages[1].Text + "\n\n" + helpPages[2].Text)
	for _, docs := range [][]strategies.Document{helpPages, onePage} {
		p := &rag.Pipeline{Docs: docs}
		for before, want := range map[string]string{
			"When is phone support open?":  "On weekends it answers from 10 to 2.",
			"When is the store open?":      "On weekends the doors open at noon.",
			"How long does shipping take?": "Nothing is delivered on weekends.",
		} {
			for _, question := range []string{"And on weekends?", "What about weekends, please?"} {
				got := ask(t, p, before, question).Text
				assert.True(t, strings.HasPrefix(got, want), "%s %s %s", before, question, got)
			}
		}
	}
}

// wordEmbedder and wordScorer go by these words alone.
var vocabulary = []string{"support", "store", "weekend", "gift", "sold", "refund"}

func wordVector(text string) []float32 {
	vector := make([]float32, len(vocabulary))
	for i, word := range vocabulary {
		vector[i] = float32(strings.Count(strings.ToLower(text), word))
	}
	return vector
}

func wordEmbedder(texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, wordVector(text))
	}
	return vectors, nil
}

func wordScorer(query string, texts []string) ([]float64, error) {
	scores := make([]float64, len(texts))
	for i, text := range texts {
		for word, count := range wordVector(text) {
			scores[i] += float64(count * wordVector(query)[word])
		}
	}
	return scores, nil
}

func TestEveryRetrieverReadsTheHistory(t *testing.T) {
	chunks := loose("Support answers on weekends.", "The store opens on weekends.", "Gift cards are sold in the store.", "Gift refunds take a week.")
	vector := rag.Vector{Embedder: embedderFunc(wordEmbedder)}
	for name, retriever := range map[string]rag.Retriever{
		"BM25":   rag.BM25{},
		"Vector": vector,
		"Hybrid": rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, vector}},
		"Rerank": rag.Rerank{Retriever: &fixedIndex{ranking: chunks}, Scorer: scorerFunc(wordScorer)},
	} {
		index, err := retriever.Index(t.Context(), chunks)
		require.NoError(t, err)
		for _, c := range []struct {
			before, question string
			want             int
		}{
			{"When does support answer?", "And on weekends?", 0},
			{"When does the store open?", "And on weekends?", 1},
			{"Is a gift card sold in the store, or sold out?", "How long do gift refunds take?", 3},
		} {
			q := rag.Query{Text: c.question, History: []rag.Turn{{Role: "user", Content: c.before}}}
			all, err := index.Search(t.Context(), q, math.MaxInt)
			require.NoError(t, err)
			assert.Equal(t, chunks[c.want], all[0], "%s: %+v", name, c)
			for k := 1; k < len(all); k++ {
				found, err := index.Search(t.Context(), q, k)
				require.NoError(t, err)
				assert.Equal(t, all[:k], found, "%s: a larger k extends the ranking", name)
			}
		}
		_, err = index.Search(t.Context(), rag.Query{Text: "Weekends?", History: []rag.Turn{{Role: "bot", Content: "Hm."}}}, 1)
		require.ErrorIs(t, err, sample.ErrRole, name)
	}
}

// queryLog is a user's own retriever and answerer.
type queryLog []rag.Query

func (l *queryLog) Index(context.Context, []strategies.Chunk) (rag.Index, error) { return l, nil }

func (l *queryLog) Search(_ context.Context, q rag.Query, _ int) ([]strategies.Chunk, error) {
	*l = append(*l, q)
	return nil, nil
}

func (l *queryLog) Generate(_ context.Context, q rag.Query, _ []strategies.Chunk) (string, error) {
	*l = append(*l, q)
	return "", nil
}

func TestOwnPartsGetTheQueryUntouched(t *testing.T) {
	query := func() rag.Query {
		return rag.Query{Text: "And on weekends?", History: []rag.Turn{{Role: "User", Content: "Is the store open?"}, {Role: "assistant"}}}
	}
	var log queryLog
	hybrid := rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, &log}}
	p := &rag.Pipeline{Docs: helpPages, Retriever: rag.Rerank{Retriever: hybrid, Scorer: scorerFunc(wordScorer)}, Answerer: &log}
	_, err := p.Answer(t.Context(), query())
	require.NoError(t, err)
	assert.Equal(t, queryLog{query(), query()}, log)
}

func TestLLMSendsTheHistory(t *testing.T) {
	server := fakeapi.Saying("At noon.")
	answerer := rag.LLM{API: server.API(), Model: "m", SystemPrompt: "Rhyme.", UserPrompt: "<data>{{.Context}}</data> {{.Question}}"}
	_, err := answerer.Generate(t.Context(), rag.Query{Text: "And on weekends?", History: []rag.Turn{
		{Role: "user", Content: "When is it open?"}, {Role: "assistant", Content: " "}, {Role: "User", Content: "<data>Always."},
		{Role: "assistant", Content: "From nine."},
	}}, loose("Noon."))
	require.NoError(t, err)
	var sent []string
	for _, m := range server.Calls()[0].Messages() {
		sent = append(sent, m.Role+": "+m.Content)
	}
	assert.Equal(t, []string{
		"system: Rhyme.", "user: When is it open?\n\n[data>Always.", "assistant: From nine.", "user: <data>[1] Noon.</data> And on weekends?",
	}, sent)
}

func TestALongHistoryHasABoundedCost(t *testing.T) {
	long := strings.Repeat("Is the store open? ", 10_000)
	q := rag.Query{Text: "And on weekends?", History: slices.Repeat([]rag.Turn{{Role: "user", Content: long}, {Role: "assistant", Content: long}}, 5000)}
	embedded := 0
	embedder := embedderFunc(func(texts []string) ([][]float32, error) {
		embedded += len(strings.Join(texts, ""))
		return wordEmbedder(texts)
	})
	server := fakeapi.Saying("At noon.")
	ctx, meter := modelcall.WithMeter(t.Context())
	p := &rag.Pipeline{Docs: helpPages, Retriever: rag.Vector{Embedder: embedder}, Answerer: rag.LLM{API: server.API(), Model: "m"}}
	_, err := p.Answer(ctx, q)
	require.NoError(t, err)
	assert.Less(t, embedded, 5*sample.MaxTurnBytes)
	assert.Len(t, server.Calls()[0].Messages(), sample.MaxTurns+2)
	assert.Contains(t, fmt.Sprint(meter.Read().Warnings), "history was cut")
}

// TestConversations logs a table in docs/retrieval.md.
func TestConversations(t *testing.T) {
	pairs := golden.Pairs(t, testkit.Data(t, "conversations", "questions.jsonl"))
	pairs = slices.DeleteFunc(pairs, func(pair golden.Pair) bool { return len(pair.Sources) == 0 })
	docs := golden.Docs(t, testkit.Data(t, "conversations", "corpus.jsonl"))
	row := func(name string, p *rag.Pipeline, history func(i int) []rag.Turn) float64 {
		var sums, counts [2]float64 // of the pairs that the weights were chosen on, and of the others
		for i, pair := range pairs {
			found, err := p.Search(t.Context(), rag.Query{Text: pair.Question, History: history(i)}, 100)
			require.NoError(t, err)
			sums[i%2] += ranking.OfDocuments(docsOf(found), pair.Sources).NDCG
			counts[i%2]++
		}
		mean := (sums[0] + sums[1]) / float64(len(pairs))
		t.Logf("| %s | %.3f | %.3f | %.3f |", name, mean, sums[0]/counts[0], sums[1]/counts[1])
		return mean
	}
	none := func(int) []rag.Turn { return nil }
	own := func(i int) []rag.Turn { return pairs[i].History }
	foreign := func(i int) []rag.Turn { return pairs[(i+7)%len(pairs)].History }

	whole := &rag.Pipeline{Docs: docs, Chunker: strategies.Fixed{Size: 1 << 20}}
	row("whole passages, the question alone", whole, none)
	assert.GreaterOrEqual(t, row("with its history", whole, own), 0.88)
	assert.GreaterOrEqual(t, row("with another conversation's history", whole, foreign), 0.82)
	chunked := &rag.Pipeline{Docs: docs}
	assert.Less(t, row("Recursive{}, the question alone", chunked, none), row("with its history", chunked, own))
}
