package htmltext

import (
	"slices"

	"golang.org/x/net/html/atom"
)

var (
	// unshownElements never show their content.
	unshownElements = []atom.Atom{atom.Script, atom.Style, atom.Template, atom.Title, atom.Svg, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes}
	voidElements    = []atom.Atom{atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr}
	optionalEnds    = []atom.Atom{atom.P, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.Tr, atom.Thead, atom.Tbody, atom.Tfoot, atom.Caption, atom.Option, atom.Rt, atom.Rp}
	// paragraphElements are set apart as paragraphs, with no mark.
	paragraphElements = []atom.Atom{
		atom.P, atom.Div, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Main, atom.Nav,
		atom.Blockquote, atom.Figure, atom.Figcaption, atom.Address, atom.Details, atom.Summary, atom.Dl, atom.Dt,
		atom.Hr, atom.Form, atom.Fieldset, atom.Legend, atom.Caption, atom.Center, atom.Dialog, atom.Hgroup,
	}
)

func isHeading(a atom.Atom) bool {
	return a == atom.H1 || a == atom.H2 || a == atom.H3 || a == atom.H4 || a == atom.H5 || a == atom.H6
}

func isCell(a atom.Atom) bool { return a == atom.Td || a == atom.Th }

func isRowGroup(a atom.Atom) bool { return a == atom.Thead || a == atom.Tbody || a == atom.Tfoot }

func isList(a atom.Atom) bool { return a == atom.Ul || a == atom.Ol || a == atom.Menu }

func isBlock(a atom.Atom) bool {
	switch a {
	case atom.Ul, atom.Ol, atom.Menu, atom.Li, atom.Dd, atom.Table, atom.Tr, atom.Pre:
		return true
	}
	return isHeading(a) || slices.Contains(paragraphElements, a)
}
