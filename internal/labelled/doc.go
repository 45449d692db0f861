// Package labelled reads the sets that the offline judge is fitted and measured on.
package labelled
