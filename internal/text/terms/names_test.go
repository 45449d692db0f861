package terms_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/text/terms"
)

func spelled(pairs []terms.Pair) string {
	var all []string
	for _, p := range pairs {
		all = append(all, p[0]+" "+p[1])
	}
	return strings.Join(all, ", ")
}

func TestNamePairs(t *testing.T) {
	for word, want := range map[string]string{
		"getUserById":   "get user, user id",
		"HTTPServer":    "http server",
		"parseURLs":     "pars url",
		"base64Url":     "base64 url",
		"getOAuthToken": "get oauth, oauth token",
		"IUserStore":    "user store",
		"kMaxSize":      "max size",
		"isOpen":        "is open",
		"sortBy":        "sort by",
		"новыйДом":      "нов дом",
	} {
		assert.Equal(t, want, spelled(terms.NamePairs(word)), word)
	}
	for _, word := range []string{"user", "User", "HTTP", "MP3X", "URLs", "iPhone", "YouTube", "LinkedIn", "PhD", "kWh", "theUser", strings.Repeat("abCd", 30)} {
		assert.Empty(t, terms.NamePairs(word), word)
	}
}

func TestPhrasePairs(t *testing.T) {
	for text, want := range map[string]string{
		"user by their id":        "user by, user id",
		"the user's id":           "user id",
		"user_id, user.id":        "user id, user id",
		"A user. Id? Name":        "",
		"user that is in the set": "",
		"用户user的id":               "",
	} {
		assert.Equal(t, want, spelled(slices.Collect(terms.PhrasePairs(text))), text)
	}
}

func TestSignedNames(t *testing.T) {
	for text, want := range map[string]string{
		"C/C++17, (C#) and F#'s":       "c++ c# f#",
		`## C\# ##, C♯, Ｃ＋＋和g++-12`:    "c# c# c++ g++",
		".NET, .net and ASP.NET":       ".net .net .net asp.net",
		"example.net os.path.join":     "example.net os.path path.join",
		`MAX_SIZE max\_size _x_`:       "max_size max_size",
		"Notepad++":                    "notepad++",
		"A+ #1 PR#2 a++b a#b C+++ 1++": "",
		"# C #\ne.g. 3.14 so...net.":   "",
	} {
		var names []string
		for n := range terms.SignedNames(text) {
			names = append(names, n.First+n.Sign+n.Second)
		}
		assert.Equal(t, want, strings.Join(names, " "), text)
	}
}
