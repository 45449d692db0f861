// Package signflip is the paired sign-flip test: if nothing changed, each
// difference was as likely to be a rise as a fall.
package signflip
