package docx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/load/ooxml"
)

const maxDepth = 200

var errTooDeep = fmt.Errorf("nests its XML deeper than the limit of %d", maxDepth)

// node is an XML element. A nil one stands for an element that is missing, and is empty.
type node struct {
	name     string
	attrs    []xml.Attr
	children []*node
	text     []byte
}

func parseTree(content []byte) (*node, error) {
	open := []*node{{}}
	for dec := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := dec.Token()
		top := open[len(open)-1]
		switch {
		case errors.Is(err, io.EOF) && len(top.children) > 0:
			return top.children[0], nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("no XML")
		case err != nil:
			return nil, err
		case len(open) > maxDepth:
			return nil, errTooDeep
		}
		switch t := token.(type) {
		case xml.StartElement:
			n := &node{name: t.Name.Local, attrs: t.Attr}
			top.children, open = append(top.children, n), append(open, n)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(top.children) == 0 {
				top.text = append(top.text, t...)
			}
		}
	}
}

func (n *node) content() string {
	if n == nil {
		return ""
	}
	return string(n.text)
}

func (n *node) attr(name string) string {
	if n == nil {
		return ""
	}
	return ooxml.Attr(n.attrs, name)
}

func (n *node) child(name string) *node {
	for child := range n.all(name) {
		return child
	}
	return nil
}

// all yields the children with a name.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for i := 0; n != nil && i < len(n.children); i++ {
			if n.children[i].name == name && !yield(n.children[i]) {
				return
			}
		}
	}
}

// value returns the val of the child with a name, which is how properties are stored.
func (n *node) value(name string) string { return n.child(name).attr("val") }

// number is value as a number that is not negative, or otherwise.
func (n *node) number(name string, otherwise int) int {
	if v, err := strconv.ParseUint(n.value(name), 10, 30); err == nil {
		return int(v)
	}
	return otherwise
}

// isOn reads a property that is on by being there, unless it says otherwise.
func (n *node) isOn() bool {
	return n != nil && !slices.Contains([]string{"0", "false", "off"}, strings.ToLower(n.attr("val")))
}

// shown yields the children as they stand once tracked changes are accepted,
// with whatever only wraps them taken away.
func (n *node) shown() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.yieldShown(yield) }
}

func (n *node) yieldShown(yield func(*node) bool) bool {
	for i := 0; n != nil && i < len(n.children); i++ {
		more := true
		switch child := n.children[i]; child.name {
		case "del", "moveFrom":
		case "ins", "moveTo", "customXml":
			more = child.yieldShown(yield)
		case "sdt": // a content control, which may show only "Click here to enter text"
			if !child.child("sdtPr").child("showingPlcHdr").isOn() {
				more = child.child("sdtContent").yieldShown(yield)
			}
		case "AlternateContent":
			more = child.alternative().yieldShown(yield)
		default:
			more = yield(child)
		}
		if !more {
			return false
		}
	}
	return true
}

// alternative picks one of the forms in which the same content is stored. A
// fallback that is plain text, as for an emoji, needs no extension to read.
func (n *node) alternative() *node {
	choice, fallback := n.child("Choice"), n.child("Fallback")
	if choice == nil || fallback.child("t") != nil {
		return fallback
	}
	return choice
}
