//go:build purego || !(amd64 || arm64)

package kernel

func assemblySets() []*Set { return nil }
