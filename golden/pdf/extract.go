package pdf

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// limitError is a refusal of a file that may be sound.
type limitError string

func (e limitError) Error() string { return string(e) }

// extract reads a file in an instance of PDFium that ends with it.
func (l limits) extract(data []byte) (file, error) {
	pool, err := engine()
	if err != nil {
		return file{}, fmt.Errorf("cannot start PDFium: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return file{}, fmt.Errorf("cannot start PDFium: %w", err)
	}
	kill := sync.OnceValue(instance.Kill)
	defer kill() //nolint:errcheck // its memory is dropped either way

	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	stopAfter := func(limit time.Duration, what string) *time.Timer {
		return time.AfterFunc(limit, func() {
			cancel(fmt.Errorf("takes longer than the limit of %v for %s", limit, what))
			_ = kill()
		})
	}
	fileTimer, pageTimer := stopAfter(l.fileTime, "a file"), stopAfter(l.pageTime, "a page")
	defer fileTimer.Stop()
	defer pageTimer.Stop()

	r := reader{Pdfium: instance, limits: l, faces: map[string]face{}}
	f, err := r.file(data, func() { pageTimer.Reset(l.pageTime) })
	if ctx.Err() != nil {
		return file{}, r.onPage(context.Cause(ctx))
	}
	if err != nil {
		return file{}, r.onPage(explain(err))
	}
	return f, nil
}

func explain(err error) error {
	_, pastLimit := errors.AsType[limitError](err)
	switch {
	case pastLimit:
		return err
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return errors.New("is locked with a password; save a copy without one")
	case errors.Is(err, pdfiumerrors.ErrSecurity):
		return errors.New("is locked with a certificate or DRM; save a copy without that")
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrPage):
		return errors.New("is damaged")
	}
	// PDFium traps when it runs out of memory, and the error is a stack trace.
	return fmt.Errorf("is damaged, or unpacks past the limit of %d MiB of memory", maxMemory>>20)
}

type reader struct {
	pdfium.Pdfium
	limits
	pageNumber  int // the one being read, from 1
	charsRead   int
	objectsRead int // in the search for strikes
	faces       map[string]face
}

func (r *reader) onPage(err error) error {
	if r.pageNumber == 0 {
		return err
	}
	return fmt.Errorf("%w (at page %d)", err, r.pageNumber)
}

func (r *reader) file(data []byte, startPage func()) (file, error) {
	doc, err := r.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return file{}, err
	}
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return file{}, err
	}
	if count.PageCount > r.pages {
		return file{}, limitError(fmt.Sprintf("has %d pages, more than the limit of %d", count.PageCount, r.pages))
	}
	var f file
	if title, err := r.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: doc.Document, Tag: "Title"}); err == nil { // it may have none
		f.title = title.Value
	}
	for i := range count.PageCount {
		startPage()
		r.pageNumber = i + 1
		ref := requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}}
		p, err := r.page(ref)
		if err != nil {
			return file{}, err
		}
		f.pages = append(f.pages, p)
	}
	form, err := r.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: doc.Document})
	if err != nil {
		return file{}, err
	}
	f.hasForm = form.FormType != enums.FPDF_FORMTYPE_NONE
	return f, nil
}

// stampChars is the most text that a scanner or an archive stamps on a scan.
const stampChars = 80

func (r *reader) page(ref requests.Page) (page, error) {
	box, err := r.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: ref})
	if err != nil {
		return page{}, err
	}
	glyphs, err := r.glyphs(ref)
	if err != nil {
		return page{}, err
	}
	rules, err := r.rules(ref)
	if err != nil {
		return page{}, err
	}
	p := newPage(withoutStruck(glyphs, rules), box.Rect)
	switch area := math.Abs(float64((box.Rect.Right - box.Rect.Left) * (box.Rect.Top - box.Rect.Bottom))); {
	case p.chars+p.garbled == 0:
		p.scanned, err = r.graphicsCover(ref, 0)
	case p.chars+p.garbled <= stampChars:
		p.scanned, err = r.graphicsCover(ref, area/2)
	}
	return p, err
}

// graphicsCover reports whether a page's images take more than an area. For 0, any drawing does.
func (r *reader) graphicsCover(ref requests.Page, area float64) (bool, error) {
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: ref})
	if err != nil {
		return false, err
	}
	const mostObjects = 1000 // a scan has few
	covered := 0.0
	for i := range min(count.Count, mostObjects) {
		b, ok, err := r.objectBounds(ref, i, func(kind enums.FPDF_PAGEOBJ) bool {
			return kind == enums.FPDF_PAGEOBJ_IMAGE || area <= 0 && kind != enums.FPDF_PAGEOBJ_TEXT
		})
		if err != nil {
			return false, err
		}
		if !ok {
			continue
		}
		if covered += float64((b.Right - b.Left) * (b.Top - b.Bottom)); covered > area {
			return true, nil
		}
	}
	return false, nil
}

// objectBounds returns the bounds of a page's object, if it is of a kind that is wanted.
func (r *reader) objectBounds(ref requests.Page, index int, wanted func(enums.FPDF_PAGEOBJ) bool) (b *responses.FPDFPageObj_GetBounds, ok bool, err error) {
	object, err := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: ref, Index: index})
	if err != nil {
		return nil, false, err
	}
	kind, err := r.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
	if err != nil || !wanted(kind.Type) {
		return nil, false, err
	}
	b, err = r.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
	return b, err == nil, err
}
