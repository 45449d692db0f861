//go:build browser

package browser

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"slices"
	"testing"
)

// TestCompareExample also makes the picture for the docs: the verdict, the ranking,
// the first row of plots, and an answer that lost its evidence.
func TestCompareExample(t *testing.T) {
	p := open(t, "TestChunkers")
	p.expect(`one("h1").textContent`, "✓5 gates passed")
	p.expect(`all(".heatmap tbody td").length`, "105")

	p.show("light", 1280, 960)
	p.eval(`all("nav, #gates, #diagnosis, #cost, figure:nth-child(n+4), .legend").forEach((e) => e.remove())`)
	p.eval(`all(".heatmap tbody td").some((cell) => {
		cell.click();
		return one("#detail dl").textContent.includes("✂") && one("#detail .retrieved mark");
	})`)
	p.eval(`[document.activeElement.blur(), one(".heatmap").scrollTo(0, 0), scrollTo(0, 0)]`)
	p.eval(`one("main").style.paddingBottom = "16px"`)
	p.expect(`one("#detail .source mark") !== null`, "true")

	shot, err := png.Decode(bytes.NewReader(p.capture()))
	p.must(err)
	var small bytes.Buffer
	p.must((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, paletted(shot)))
	p.save("picture", small.Bytes())
}

// paletted keeps the commonest colours, which makes the file a third the size.
func paletted(full image.Image) image.Image {
	counts, bounds := map[color.Color]int{}, full.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			counts[full.At(x, y)]++
		}
	}
	packed := func(c color.Color) uint32 { r, g, b, _ := c.RGBA(); return r>>8<<16 | g>>8<<8 | b>>8 }
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(packed(a), packed(b)))
	})
	out := image.NewPaletted(bounds, colors[:min(len(colors), 256)])
	draw.Draw(out, bounds, full, bounds.Min, draw.Src)
	return out
}
