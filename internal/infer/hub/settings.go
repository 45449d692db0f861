package hub

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultTimeout  = 10 * time.Second
	maxTimeout      = 24 * time.Hour
)

// Environment holds the variables that steer the hub's clients, as they were
// set. While two are equal, a name leads to the same files.
type Environment struct {
	workDir, userHome, xdgCache, home, cache string
	endpoint, token, tokenPath               string
	etagTimeout, downloadTimeout             string
	offlineBy                                string // the variable that turned it on
	noToken, noSymlinks                      bool
}

// CurrentEnvironment is cheap enough to call for every input.
func CurrentEnvironment() Environment {
	e := Environment{
		userHome:        getenv("HOME") + getenv("USERPROFILE"),
		xdgCache:        getenv("XDG_CACHE_HOME"),
		home:            getenv("HF_HOME"),
		cache:           cmp.Or(getenv("HF_HUB_CACHE"), getenv("HUGGINGFACE_HUB_CACHE")),
		endpoint:        getenv("HF_ENDPOINT"),
		token:           cmp.Or(getenv("HF_TOKEN"), getenv("HUGGING_FACE_HUB_TOKEN")),
		tokenPath:       getenv("HF_TOKEN_PATH"),
		etagTimeout:     getenv("HF_HUB_ETAG_TIMEOUT"),
		downloadTimeout: getenv("HF_HUB_DOWNLOAD_TIMEOUT"),
		noToken:         isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN"),
		noSymlinks:      isOn("HF_HUB_DISABLE_SYMLINKS"),
	}
	e.workDir, _ = syscall.Getwd() // relative paths hang on it
	for _, name := range []string{"TRANSFORMERS_OFFLINE", "HF_HUB_OFFLINE"} {
		if isOn(name) {
			e.offlineBy = name
		}
	}
	return e
}

// getenv leaves no line in go test's log of inputs, as os.Getenv would on every
// call. These variables say where a commit's files are, not what they hold.
func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return strings.TrimSpace(value)
}

func isOn(name string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(getenv(name)))
}

// homeDir is HF_HOME. Its default is the same on every system, unlike os.UserCacheDir.
func (e Environment) homeDir() string {
	return cmp.Or(e.home, filepath.Join(cmp.Or(e.xdgCache, "~/.cache"), "huggingface"))
}

func (e Environment) cacheDir() (string, error) {
	dir, err := absolute(expandVariables(cmp.Or(e.cache, filepath.Join(e.homeDir(), "hub"))))
	if err != nil {
		return "", fmt.Errorf("%w: the models have no cache folder (%w); set HF_HOME", ErrSetting, err)
	}
	return dir, nil
}

// readToken returns "" if there is none, which public models allow.
func (e Environment) readToken() string {
	if e.noToken {
		return ""
	}
	token := e.token
	if path, err := absolute(expandVariables(cmp.Or(e.tokenPath, filepath.Join(e.homeDir(), "token")))); token == "" && err == nil {
		data, _ := os.ReadFile(path)
		token = strings.TrimSpace(string(data))
	}
	safetext.Hide(token)
	return token
}

func (e Environment) endpointURL() (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(cmp.Or(e.endpoint, defaultEndpoint), "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery != "" || u.Fragment != "" {
		// The value is not shown, since it may hold a password.
		return nil, fmt.Errorf("%w: HF_ENDPOINT is not an address such as %s", ErrSetting, defaultEndpoint)
	}
	return u, nil
}

func parseTimeout(name, value string) (time.Duration, error) {
	if value == "" {
		return defaultTimeout, nil
	}
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || !(seconds >= 0.001) {
		return 0, fmt.Errorf("%w: %s is %q: want a number of seconds above 0", ErrSetting, name, value)
	}
	return time.Duration(min(seconds, maxTimeout.Seconds()) * float64(time.Second)), nil
}

// expandVariables keeps a variable that is not set, as Python does.
func expandVariables(path string) string {
	return os.Expand(path, func(name string) string { return cmp.Or(getenv(name), "$"+name) })
}

// absolute is filepath.Abs, with a leading ~ for the user's home.
func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = home + rest
	}
	return filepath.Abs(path)
}
