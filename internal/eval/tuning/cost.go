package tuning

import (
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/internal/text/tokens"
)

// Usual sizes in tokens: of the built-in prompts without a sample, and of replies.
const (
	judgePromptTokens  = 300
	answerPromptTokens = 60
	verdictTokens      = 80
	answerTokens       = 50
)

// sayCost says what running the finalists will take, before it is spent.
func (j *job) sayCost(tried int, finalists []*Candidate) {
	j.log.Helper()
	answers := len(finalists) * len(j.plan.Pairs)
	var asked, expected int
	for _, p := range j.plan.Pairs {
		asked += len(finalists) * tokens.Count(p.Question)
		for _, turn := range p.History {
			asked += len(finalists) * tokens.Count(turn.Content)
		}
		expected += len(finalists) * tokens.Count(p.ExpectedAnswer+strings.Join(p.Accept, "\n"))
	}
	for _, c := range finalists {
		asked += int(c.ContextTokens * float64(len(j.plan.Pairs)))
	}

	if tried > len(finalists) {
		j.log.Log(fmt.Sprintf("Narrowed %d candidates to %d by %s.", tried, len(finalists), title(j.goal.screen)))
	}
	answerer := j.Answerer
	if a, ok := answerer.(*rag.LLM); ok {
		answerer = *a
	}
	if a, ok := answerer.(rag.LLM); ok {
		in := asked + answers*(answerPromptTokens+tokens.Count(a.SystemPrompt+a.UserPrompt))
		j.log.Announce(fmt.Sprintf("%d answers will cost %s.", answers, modelCost(a.API, a.Model, answers, in, answerTokens)))
	}
	if !j.goal.needsJudge() {
		return
	}
	verdicts, say := answers*j.plan.Samples, j.log.Announce
	if _, free := j.plan.Judge.(judge.Offline); free {
		say = j.log.Log
	}
	say(fmt.Sprintf("%d verdicts will cost %s.", verdicts, judgeCost(j.plan.Judge, verdicts, (asked+expected+answers*answerTokens)*j.plan.Samples)))
}

// judgeCost takes the tokens of all the samples.
func judgeCost(j judge.Judge, verdicts, shown int) string {
	switch j := j.(type) {
	case judge.Offline, *judge.Offline:
		return "nothing: judge.Offline calls no model"
	case *judge.LLM:
		return judgeCost(*j, verdicts, shown)
	case judge.LLM:
		prompt := judgePromptTokens + tokens.Count(j.SystemPrompt+j.UserPrompt)
		for name, meaning := range j.Criteria {
			prompt += tokens.Count(name + meaning)
		}
		return modelCost(j.API, j.Model, verdicts, shown+verdicts*prompt, verdictTokens)
	case judge.Panel:
		costs := make([]string, len(j.Judges))
		for i, member := range j.Judges {
			costs[i] = judgeCost(member, verdicts, shown)
		}
		return strings.Join(costs, "; and ")
	}
	return fmt.Sprintf("as many calls to %T, on about %d tokens in all", j, shown)
}

func modelCost(endpoint openai.ClientConfig, model string, calls, in, outEach int) string {
	model = client.Request{API: endpoint, Model: model}.WithModel().Model
	used := api.Tokens{Input: in, Output: calls * outEach}
	text := fmt.Sprintf("%s to %s, about %d tokens in and %d out", wording.Count(calls, "call"), safetext.Clip(model, 60), used.Input, used.Output)
	own, _ := settings.Prices() // a bad value stops the first call
	price, known := api.PriceOf(own, model, "")
	if !known {
		return text + ", at a price that is unknown (see RAGTEST_PRICES)"
	}
	return text + ", about " + wording.Cost(modelcall.Usage{CostUSD: used.Dollars(price)}) + ", less any that are recorded"
}
