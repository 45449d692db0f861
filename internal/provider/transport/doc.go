// Package transport stacks the layers that a model call passes through. From
// the caller down, they are:
//
//	defaultmodel  keeps a test's default model in step with its recordings
//	record        replays, or saves the reply
//	sunset        warns of a model's shutdown date
//	retry         tries again
//	cost          counts, and holds to the budget
//	pace          limits the calls in flight
//	halt          stops after a bad key, an unknown model or spent credit
//	send          makes one try, within a deadline and a size
//
// Halt is below pace so that a call which was waiting its turn is not sent.
package transport
