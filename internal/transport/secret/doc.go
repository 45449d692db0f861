// Package secret finds the credentials in a request, and keeps them out of
// files, logs and errors.
package secret
