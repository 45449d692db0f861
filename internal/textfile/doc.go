// Package textfile reads files as UTF-8 text with LF line ends, whichever
// common encoding they were saved in, and refuses what is not text.
package textfile
