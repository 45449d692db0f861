// Package chat asks an OpenAI-compatible server for one completion, with the
// parameters that its model takes, and gives up those that the server refuses.
package chat
