// Package sunset warns when replies are being recorded from a model that
// OpenAI has given a shutdown date.
package sunset
