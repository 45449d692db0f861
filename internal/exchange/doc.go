// Package exchange guards one request made through go-openai, whatever HTTP
// client its config holds. It can rewrite the body, caps the reply, refuses
// redirects and keeps credentials out of errors.
package exchange
