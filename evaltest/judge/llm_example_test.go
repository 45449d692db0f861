package judge_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/evaltest/judge"
)

// scriptedAPI stands in for a provider, so that the examples run offline. In a
// test, use evaltest.OpenAI(t).
func scriptedAPI(reply string) (api openai.ClientConfig, stop func()) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, reply)
	}))
	api = openai.DefaultConfig("")
	api.BaseURL = server.URL
	return api, server.Close
}

func ExampleLLM() {
	api, stop := scriptedAPI(`{"reasoning": "Right, but curt.", "context_relevance": 10,
		"answer_similarity": 9, "faithfulness": 10, "tone": 4, "hallucination": false}`)
	defer stop()

	j := judge.LLM{
		API:      api,
		Criteria: map[string]string{"tone": "The answer is warm and polite."},
	}
	v, err := j.Judge(context.Background(), judge.Sample{
		Question:  "When does the last ferry leave?",
		Contexts:  []string{"The last ferry leaves at 22:15."},
		Expected:  "At 22:15.",
		Generated: "22:15. Read the timetable.",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(v.Faithfulness, v.Extra["tone"], v.Reasoning)
	// Output: 10 4 Right, but curt.
}

func ExamplePanel() {
	lenient, stop := scriptedAPI(`{"context_relevance": 9, "faithfulness": 8, "hallucination": false}`)
	defer stop()
	strict, stop := scriptedAPI(`{"context_relevance": 10, "faithfulness": 3, "hallucination": true}`)
	defer stop()

	panel := judge.Panel{Judges: []judge.Judge{
		judge.LLM{API: lenient, Model: "small"},
		judge.LLM{API: strict, Model: "large"},
	}}
	v, err := panel.Judge(context.Background(), judge.Sample{
		Question:  "When does the last ferry leave?",
		Contexts:  []string{"The last ferry leaves at 22:15."},
		Generated: "At 22:15, from pier 4.",
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(v.Faithfulness, v.Hallucination)
	fmt.Println(strings.Split(v.Reasoning, "\n")[0])
	// Output:
	// 5.5 true
	// The judges disagree on hallucination (no, yes), faithfulness (8, 3).
}
