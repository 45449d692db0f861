package secret

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

const standInPrefix = "key-held-by-evaltest.HTTPClient-"

var held sync.Map // stand-in to key

// StandIn returns a token to put in an SDK's configuration in place of key,
// since printing a configuration or a client shows what it holds.
func StandIn(key string) string {
	if key == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(key))
	token := fmt.Sprintf("%s%x", standInPrefix, sum[:6])
	held.Store(token, key)
	return token
}

// Restore puts the keys back in place of their stand-ins.
func Restore(header http.Header) {
	for _, values := range header {
		for i, value := range values {
			if at := strings.Index(value, standInPrefix); at >= 0 {
				if key, ok := held.Load(value[at:]); ok {
					values[i] = value[:at] + key.(string)
				}
			}
		}
	}
}
