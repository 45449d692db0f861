// Package dataset reads golden pairs and saved answers in the layouts that
// people and other tools write.
//
// A file first becomes rows of named values, whatever its format and shape.
// Then each column gets a role from its name, and each row is read by role.
package dataset
