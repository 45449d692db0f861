// Package supportbot is the shortest gate on a system of your own: copy it,
// and put your system in place of askBot.
package supportbot
