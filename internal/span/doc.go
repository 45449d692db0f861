// Package span does arithmetic on half-open byte ranges.
package span
