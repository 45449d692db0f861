// Package topic groups neighbouring sentences that resemble each other.
//
// Each pair of nearby sentences scores by how much more alike they are than the
// text's usual pair, so no threshold depends on the model or the language.
// Dynamic programming then finds the groups whose inner pairs score the most.
//
// Products are converted before they are added, which forbids fused
// multiply-adds: the groups must be the same on every processor.
package topic
