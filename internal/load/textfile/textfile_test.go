package textfile_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ data, want, warning string }{
		"empty":             {"", "", ""},
		"line ends":         {"a\r\nb\rc\r\r\nd", "a\nb\nc\nd", ""},
		"UTF-16BE":          {"\xfe\xff\xd8\x3d\xdc\xda", "📚", ""},
		"UTF-16BE, no mark": {"\x00a\x00b\x00c\x00\xe9", "abcé", ""},
		"UTF-32":            {"\xff\xfe\x00\x00a\x00\x00\x00", "a", ""},
		"escapes":           {"page\x0cbreak \x1b[1m", "page\fbreak \x1b[1m", ""},
		"Ctrl-Z at the end": {"a\r\nb\x1a", "a\nb", ""},
		"U+FFFD as written": {"\ufeffa\ufffd", "a\ufffd", ""},
		"Windows-1252":      {"Caf\xe9 soup is \x803.", "Café soup is €3.", "read as Windows-1252"},
		"a symbol":          {"mean\xb1sd", "mean±sd", "read as ISO-8859-1"},
		"Icelandic":         {"\xf3\xfe\xe6g\xf0 5\xb5m\xb2", "óþægð 5µm²", "read as ISO-8859-1"},

		// Wrong guesses and damage: the warning is all that tells of them.
		"a few bytes of German": {"\x84Fu\xdf\x93 it\x92s", "ÑFuﬂì itís", "read as MacRoman"},
		"a few bytes of French": {"\xab\xa0\xe9t\xe9\xa0\xbb", "лащtща╗", "read as IBM866"},
		"Windows-1251":          {"id\n\xcf\xf0\xe8\xe2\xe5\xf2", "id\nÏðèâåò", "read as ISO-8859-1"},
		"Windows-1250":          {"zosta\xb3a", "zosta³a", "read as ISO-8859-1"},
		"Mac Roman":             {"it\xd5s", "itÕs", "read as ISO-8859-9"},
		"mixed":                 {"café\ncaf\xe9", "café\ncaf\ufffd", "line 2 has a damaged character"},
		"cut UTF-8":             {"阅览室\xe5\x87", "阅览室\ufffd", "line 1 has a damaged character"},
		"cut UTF-16":            {"\xff\xfea\x00b", "a\ufffd", "line 1 has a damaged character"},
		"half a pair":           {"\xff\xfe\x3d\xd8a\x00", "\ufffda", "line 1 has a damaged character"},
	} {
		got, warning, err := textfile.Decode([]byte(c.data))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
		assert.Contains(t, warning, c.warning, name)
		assert.Equal(t, c.warning == "", warning == "", "%s: %s", name, warning)
	}
}

func TestDecodeRefusesWhatIsNotText(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"Shift JIS":                  {"\x93\xfa\x96\x7b\x8c\xea\x81\x42", "save it as UTF-8"},
		"GBK":                        {"\xd4\xc4\xc0\xc0\xca\xd2\xbc\xb8\xb5\xe3", "save it as UTF-8"},
		"a NUL":                      {"some text\nmore\x00 text", "line 2 has a NUL byte"},
		"controls":                   {"\x01\x02\x03abc", "control character"},
		"three letters with no mark": {"\x00a\x00b\x00c", "line 1 has a NUL byte"},
		"a PNG":                      {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "control character"},
		"a zip archive":              {"PK\x03\x04\x14\x00\x08\x00", "control character"},
	} {
		_, _, err := textfile.Decode([]byte(c.data))
		assert.ErrorIs(t, err, textfile.ErrNotText, name)
		assert.ErrorContains(t, err, c.want, name)
	}
	for data, want := range map[string]string{"%PDF-1.4": "a PDF", "%!PS-Adobe": "PostScript", `{\rtf1 a}`: "an RTF document"} {
		_, _, err := textfile.Decode([]byte(data))
		assert.ErrorContains(t, err, "is "+want)
	}
}

func TestUnicodeIsNeverGarbled(t *testing.T) {
	testkit.SkipUnderRace(t)
	// "~{", ESC $ B and "+AGE-" begin other encodings that are all ASCII.
	pieces := []string{"a", "b ", "é", "ß“", "€", "Ж", "阅览室", "📚", "👩‍👩‍👧", "\n", "\t", "\f", "\u0085", "\u00a0", "~{", "~}", "\x1b$B", "+AGE-"}
	texts := []string{strings.Repeat("Items go out for three weeks.\n", 5000) + "é"}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text string
		for range 1 + rng.IntN(6) {
			text += pieces[rng.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, text := range texts {
			data, err := e.NewEncoder().Bytes([]byte(text))
			require.NoError(t, err)
			got, warning, err := textfile.Decode(data)
			require.NoError(t, err, "%v: %q", e, text)
			require.Equal(t, text, got, e)
			require.Empty(t, warning, "%v: %q", e, text)
		}
	}
}

func TestAStrayControlCharacterIsKept(t *testing.T) {
	for c := rune(1); c < ' '; c++ {
		for _, text := range []string{"one" + string(c) + "two", "café " + string(c) + " 阅览室"} {
			for _, mark := range []string{"", "\ufeff"} {
				got, warning, err := textfile.Decode([]byte(mark + text))
				require.NoError(t, err, "%q", text)
				assert.Equal(t, textfile.Newlines(text), got)
				assert.Empty(t, warning)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "\xff\xfea\x00", "caf\xe9", "\xef\xbb\xbf阅览室", "\x00a\x00b\x00c"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _, err := textfile.Decode(data)
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(text))
		require.NotContains(t, text, "\r")
		if !bytes.Contains(data, []byte{0}) {
			require.NotContains(t, text, "\x00")
			if utf8.Valid(data) {
				require.Equal(t, textfile.Newlines(strings.TrimSuffix(strings.TrimLeft(string(data), "\ufeff"), "\x1a")), text)
			}
		}
		if strings.HasPrefix(text, "\x00") {
			return // after UTF-16's mark, a NUL makes UTF-32's
		}

		var wide []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + ".")) {
			wide = binary.LittleEndian.AppendUint16(wide, unit)
		}
		again, _, err := textfile.Decode(wide)
		require.NoError(t, err)
		require.Equal(t, text+".", again)
	})
}
