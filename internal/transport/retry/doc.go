// Package retry tries a model call again after a passing fault, by the policy
// of OpenAI's own clients, with more patience for rate limits.
package retry
