// Package testkit holds what the project's own tests share.
package testkit
