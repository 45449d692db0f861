// Package pace limits how many calls are in flight to one model. The limit
// starts high, falls when the server pushes back, and recovers.
package pace
