// Package tokens measures text in the tokens of OpenAI's encodings. A
// vocabulary is loaded on first use, and linked only into programs that name it.
package tokens
