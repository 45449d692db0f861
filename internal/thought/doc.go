// Package thought finds the thinking that reasoning models leave in their text.
package thought
