//go:build !linux

package encoder

func preferHugePages([]byte) {}
