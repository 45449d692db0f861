// Package perturb makes a right answer wrong in one known way. Each function
// declines where the result might still be true, since a wrong label would
// blame a judge for being right.
package perturb
