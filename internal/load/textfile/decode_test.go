package textfile_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/load/textfile"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rc\r\r\nd\x1a":         "a\nb\nc\nd",
		"\xfe\xff\xd8\x3d\xdc\xda":     "📚",
		"mean\xb1sd":                   "mean±sd",
		"\x00a\x00b\x00c":              "abc",
		"page\x0cbreak \x1b[1m":        "page\fbreak \x1b[1m",
		"\x84Fu\xdf\x93 it\x92s":       "„Fuß“ it’s",
		"\xab\xa0\xe9t\xe9\xa0\xbb":    "«\u00a0été\u00a0»",
		"\xf3\xfe\xe6g\xf0 5\xb5m\xb2": "óþægð 5µm²",
	} {
		got, err := textfile.Decode([]byte(data))
		require.NoError(t, err, want)
		assert.Equal(t, want, got)
	}
}

func TestDecodeRefusesWhatWouldBeGarbage(t *testing.T) {
	const other = "is not text in UTF-8, UTF-16 or Windows-1252"
	for name, c := range map[string]struct{ data, want string }{
		"Windows-1251": {"id\n\xcf\xf0\xe8\xe2\xe5\xf2", other + " (see line 2)"},
		"Windows-1250": {"zosta\xb3a", other},
		"Mac Roman":    {"it\xd5s", other},
		"Shift JIS":    {"\x93\xfa\x96\x7b\x8c\xea\x81\x42", other},
		"GBK":          {"\xd4\xc4\xc0\xc0\xca\xd2\xbc\xb8\xb5\xe3", other},
		"mixed":        {"café\ncaf\xe9", "is only partly UTF-8 (see byte 0xE9 on line 2)"},
		"cut UTF-8":    {"阅览室\xe5\x87", "is only partly UTF-8"},
		"cut UTF-16":   {"\xff\xfea\x00b", "cut short"},
		"half a pair":  {"\xff\xfe\x3d\xd8a\x00", "damaged on line 1"},
		"UTF-32":       {"\xff\xfe\x00\x00a\x00\x00\x00", "is UTF-32"},
		"a NUL":        {"some text\nmore\x00 text", "line 2 has a NUL byte"},
		"controls":     {"\x01\x02\x03abc", "control characters"},
	} {
		_, err := textfile.Decode([]byte(c.data))
		assert.ErrorContains(t, err, c.want, name)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", "caf\xe9", "\xef\xbb\xbf阅览室", "\x00a\x00b\x00c"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(text))
		require.False(t, strings.ContainsAny(text, "\r\x00"))

		var wide []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + ".")) {
			wide = binary.LittleEndian.AppendUint16(wide, unit)
		}
		again, err := textfile.Decode(wide)
		require.NoError(t, err)
		require.Equal(t, text+".", again)
	})
}
