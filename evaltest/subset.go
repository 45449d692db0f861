package evaltest

import (
	"context"

	"github.com/ragtest/ragtest/internal/eval/gate"
)

// Tagged applies gates to the questions that carry a tag. It fails if none does.
func Tagged(tag string, gates ...Gate) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		return exported(gate.Tagged(tag, r.adapt(gates)...)).Check(ctx, r)
	})
}

// EachQuestion applies gates to every question singly, because a mean hides
// the one question that must never fail. A question that errored fails it,
// whatever AllowFailed is. Put it inside [Tagged] to hold only some questions to it.
func EachQuestion(gates ...Gate) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		return exported(gate.EachQuestion(r.adapt(gates)...)).Check(ctx, r)
	})
}
