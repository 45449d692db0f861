package site

import (
	"path"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

// Kind is what a file holds, by its name.
type Kind uint8

// The kinds of file.
const (
	Other    Kind = iota // settings, data and programs
	Media                // images, fonts, sound, video and archives
	WebAsset             // styles, scripts and what search engines read
	Office               // documents that are not stored as text
	Text                 // text that is read as it is
	Markdown
	RST
	HTML
)

var kindByExtension = func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, extensions := range map[Kind]string{
		Media:    "png jpg jpeg gif svg webp avif ico bmp tif tiff heic psd woff woff2 ttf otf eot mp3 wav ogg mp4 webm mov zip gz tgz tar wasm inv doctree pickle",
		WebAsset: "css scss sass less js mjs cjs map webmanifest",
		Office:   "pdf docx doc odt rtf pptx ppt odp xlsx xls ods epub ipynb",
		Text:     "txt text adoc asciidoc org",
		Markdown: "md markdown mdx mdown mkd",
		RST:      "rst rest",
		HTML:     "html htm xhtml",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			kinds["."+extension] = kind
		}
	}
	return kinds
}()

var (
	webAssetName = lazyregexp.New(`^(?:sitemap.*\.xml|(?:index|rss|atom|feed)\.xml|robots\.txt|.*search.*\.json|lunr-index.*\.json|.*\.js\.license\.txt)$`)
	otherName    = lazyregexp.New(`^(?:(?:(?:dev|docs?|test)[-_])?requirements(?:[-_](?:dev|docs?|test))?|constraints|spelling_wordlist|runtime|cmakelists|llms(?:-full)?)\.txt$`)
)

// KindOf returns the kind of the file with that slash path.
func KindOf(id string) Kind {
	name := strings.ToLower(path.Base(id))
	switch kind := kindByExtension[path.Ext(name)]; {
	case kind != Other && kind != Text:
		return kind
	case webAssetName().MatchString(name):
		return WebAsset
	case otherName().MatchString(name):
		return Other
	default:
		return kind
	}
}

// IsAsset reports whether files of the kind are part of how a site looks or works.
func (k Kind) IsAsset() bool { return k == Media || k == WebAsset }

var assetText = lazyregexp.New(`^\s*<(?:\?xml|svg)|(?:[};]|\*/|sourceMappingURL=\S+)\s*$`)

// IsAssetRow reports whether a row of a JSONL file is an asset. Its ID alone does not say: Node.js may be an article.
func IsAssetRow(id, text string) bool { return KindOf(id).IsAsset() && assetText().MatchString(text) }

func (k Kind) isSource() bool { return k == Markdown || k == RST }

// IsDependencies reports whether a folder of that name holds installed packages,
// which are too many to list.
func IsDependencies(name string) bool {
	return slices.Contains([]string{"node_modules", "site-packages", "__pycache__"}, name)
}
