// Package genkit holds tests to copy for Genkit. It is a module of its own,
// since Genkit and anthropic-sdk-go each build with only one version of
// github.com/invopop/jsonschema, and it is not the same.
package genkit
