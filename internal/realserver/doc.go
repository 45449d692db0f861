// Package realserver holds the tests that need a real model server. They are
// behind the realserver build tag, and the scripts in .ci start the server.
package realserver
