package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestLLMRefusesAPromptThatHidesTheAnswer(t *testing.T) {
	const rest = "{{.Question}} {{.Context}} {{.Expected}} "
	noExpected, noContexts := ferry, ferry
	noExpected.Expected, noContexts.Contexts = "", nil
	for name, c := range map[string]struct {
		system, user string
		sample       judge.Sample
		advice       string
	}{
		"another syntax":       {user: rest + "{answer}", sample: ferry},
		"nothing retrieved":    {user: rest + "{answer}", sample: noContexts},
		"an empty sample":      {user: rest + "{answer}"},
		"single braces":        {user: rest + "{.Generated}", sample: ferry},
		"a comment":            {user: rest + "{{/* .Generated */}}", sample: ferry},
		"an unused variable":   {user: rest + "{{$a := .Generated}}", sample: ferry},
		"an unused definition": {user: rest + `{{define "a"}}{{.Generated}}{{end}}`, sample: ferry},
		"only a condition":     {user: rest + "{{if .Generated}}answered{{end}}", sample: ferry},
		"only its length":      {user: rest + "{{len .Generated}}", sample: ferry},
		"only a long answer":   {user: rest + "{{if gt (len .Generated) 10}}{{.Generated}}{{end}}", sample: judge.Sample{Generated: "60 days"}, advice: "this length"},
		"a misplaced end":      {user: rest + "{{if .Expected}}{{.Generated}}{{end}}", sample: noExpected, advice: "no expected answer"},
		"in the system prompt": {system: "Grade {{.Generated}}", user: rest, sample: ferry, advice: "SystemPrompt is sent as written"},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakeapi.Saying(goodReply)
			_, err := judge.LLM{API: server.API(), SystemPrompt: c.system, UserPrompt: c.user}.Judge(t.Context(), c.sample)
			require.ErrorIs(t, err, modelcall.ErrFatal)
			assert.ErrorContains(t, err, "UserPrompt does not show the answer")
			assert.ErrorContains(t, err, "{{.Generated}}")
			assert.ErrorContains(t, err, c.advice)
			assert.Empty(t, server.Calls())
		})
	}
}

func TestLLMTakesAnyWayOfShowingTheAnswer(t *testing.T) {
	const long = "The last ferry of the day leaves the north harbour at a quarter past ten in the evening."
	for _, c := range []struct{ template, answer, want string }{
		{"{{.Sample.Generated}}", "At ten.", "At ten."},
		{"{{with $s := .}}{{$s.Generated | printf `%q`}}{{end}}", "At ten.", `"At ten."`},
		{`{{define "a"}}{{.Generated}}{{end}}{{template "a" .}}`, "At ten.", "At ten."},
		{`{{printf "%.2s" .Generated}}`, "At ten.", "At"},
		{"{{slice .Generated 0 80}}", long, long[:80]},
		{`{{or .Generated "(none)"}}`, "", "(none)"},
		{"{{index .Contexts 1}} {{.Generated}}", "At ten.", "Bicycles travel free. At ten."},
	} {
		s := ferry
		s.Generated = c.answer
		assert.Equal(t, c.want, sent(t, judge.LLM{UserPrompt: c.template}, s).Messages()[1].Content)
	}
}

func TestLLMWarnsOfWhatItsPromptLeavesOut(t *testing.T) {
	bare := judge.Sample{Generated: "At ten."}
	for _, c := range []struct {
		template string
		sample   judge.Sample
		want     string
	}{
		{"", ferry, ""},
		{"{{.}}", ferry, ""},
		{"{{.Question}} {{range .Contexts}}{{.}}{{end}} {{.Expected}} {{.Generated}}", ferry, ""},
		{"{{.Generated}}", bare, ""},
		{"{question} {{.Context}} {{.Expected}} {{.Generated}}", ferry, "{{.Question}}"},
		{"{{.Question}} {{len .Contexts}} {{.Expected}} {{.Generated}}", ferry, "{{.Context}}"},
		{"{{.Question}} {{.Context}} {expected} {{.Generated}}", ferry, "{{.Expected}}"},
		{"{{if .Contexts}}{{.Generated}}{{else}}Nothing was found.{{end}}", bare, "where nothing was retrieved"},
	} {
		ctx, meter := modelcall.WithMeter(t.Context())
		_, err := judge.LLM{API: fakeapi.Saying(goodReply).API(), Model: "m", UserPrompt: c.template}.Judge(ctx, c.sample)
		require.NoError(t, err, c.template)
		if warnings := meter.Read().Warnings; c.want == "" {
			assert.Empty(t, warnings, c.template)
		} else if assert.Len(t, warnings, 1, c.template) {
			assert.Contains(t, warnings[0], c.want)
		}
	}
}
