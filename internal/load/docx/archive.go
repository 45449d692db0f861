package docx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ragtest/ragtest/internal/load/ooxml"
)

// maxElements bounds the memory that the parts take as trees.
const maxElements = 3_000_000

// archive unzips only the parts that are read, so images count toward no limit.
type archive struct {
	files           map[string]*zip.File
	limit, unzipped int64
	elements        int
}

func openArchive(data []byte) (*archive, error) {
	if ooxml.IsCompoundFile(data) {
		return nil, compoundFileError(data)
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("is damaged or cut short, or is not a Word document")
	}
	a := &archive{files: map[string]*zip.File{}, limit: ooxml.UnzipLimit(len(data))}
	for _, f := range z.File {
		a.files[ooxml.PartName(f.Name)] = f
	}
	return a, nil
}

// compoundFileError goes by the name of a stream, which is stored as UTF-16.
func compoundFileError(data []byte) error {
	if bytes.Contains(data, []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))) {
		return errors.New("is locked with a password; save a copy without one")
	}
	return errors.New("is in Word's old .doc format; save it as .docx")
}

// parts are the trees that a document's text comes from. All but body may be nil.
type parts struct {
	body, properties, styles, numbering, footnotes, endnotes *node
}

func (a *archive) readParts() (p parts, err error) {
	top, err := a.relations("")
	if err != nil {
		return p, err
	}
	main := cmp.Or(top["officeDocument"], "word/document.xml")
	document, err := a.tree(main)
	if err != nil {
		return p, err
	}
	if p.body = document.child("body"); p.body == nil {
		return p, errors.New("is a zip archive, but holds no Word document")
	}
	related, err := a.relations(main)
	if err != nil {
		return p, err
	}
	beside := func(kind string) string { return cmp.Or(related[kind], path.Join(path.Dir(main), kind+".xml")) }
	for _, part := range []struct {
		tree **node
		name string
	}{
		{&p.properties, cmp.Or(top["core-properties"], "docprops/core.xml")},
		{&p.styles, beside("styles")}, {&p.numbering, beside("numbering")},
		{&p.footnotes, beside("footnotes")}, {&p.endnotes, beside("endnotes")},
	} {
		if *part.tree, err = a.tree(part.name); err != nil {
			return p, err
		}
	}
	return p, nil
}

// relations returns the parts that a part, or for "" the package, points to, by the last word of their type.
func (a *archive) relations(part string) (map[string]string, error) {
	dir, file := path.Split(part)
	tree, err := a.tree(dir + "_rels/" + file + ".rels")
	targets := map[string]string{}
	for r := range tree.all("Relationship") {
		target := r.attr("Target")
		if !strings.HasPrefix(target, "/") {
			target = dir + target
		}
		targets[path.Base(r.attr("Type"))] = ooxml.PartName(target)
	}
	return targets, err
}

// tree returns the root of a part, or nil if there is no such part.
func (a *archive) tree(name string) (*node, error) {
	f := a.files[name]
	if f == nil {
		return nil, nil
	}
	// archive/zip fails a part that is longer than it says.
	if f.UncompressedSize64 > uint64(a.limit-a.unzipped) {
		return nil, fmt.Errorf("expands past the limit of %d MiB for a file of its size", a.limit>>20)
	}
	a.unzipped += int64(f.UncompressedSize64)
	content, err := unzip(f)
	if err != nil {
		return nil, damaged(name, err)
	}
	if a.elements += bytes.Count(content, []byte("<")) - bytes.Count(content, []byte("</")); a.elements > maxElements {
		return nil, fmt.Errorf("has more than the limit of %d million XML elements", maxElements/1_000_000)
	}
	root, err := parseTree(content)
	if err != nil && !errors.Is(err, errTooDeep) {
		err = damaged(name, err)
	}
	return root, err
}

func unzip(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// damaged quotes the cause, which may repeat a piece of the file.
func damaged(part string, cause error) error {
	return fmt.Errorf("is damaged: %.60q: %.120q", part, cause.Error())
}
