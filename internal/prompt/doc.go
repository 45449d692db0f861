// Package prompt puts untrusted text into a prompt template so that it cannot
// leave its section.
package prompt
