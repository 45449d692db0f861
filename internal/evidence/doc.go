// Package evidence measures how much of the quoted evidence for a question a
// system retrieved, and says at which stage the rest was lost.
//
// With E the code points of the evidence, H those of them that were retrieved
// and R the summed length of the retrieved passages, recall is H/E, precision
// H/R and IoU H/(R+E-H). Overlapping quotes count once in E. Overlapping
// passages count once in H and fully in R.
package evidence
