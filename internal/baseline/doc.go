// Package baseline reads and writes the scores that later runs are held to.
package baseline
