// Package cut divides text into spans of bounded size. It slides a window over
// the text and searches only that window for a boundary, so most bytes are
// merely counted.
package cut
