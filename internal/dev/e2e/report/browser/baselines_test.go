//go:build browser

package browser

import (
	"fmt"
	"testing"
)

const comparisonTitles = `all("#changes h3").map((h) => h.textContent).join("|")`

// answerCell is the first system's cell in the row of a question.
func answerCell(question string) string {
	return fmt.Sprintf(`all(".heatmap tbody tr").find((row) => row.cells[0].textContent === %q).cells[1]`, question)
}

// answerField opens an answer, and returns the text under a label of its panel.
func (p tab) answerField(question, label string) string {
	p.Helper()
	p.eval(answerCell(question) + `.click()`)
	return p.eval(fmt.Sprintf(`all("#detail dt").find((dt) => dt.textContent === %q)?.nextSibling.textContent ?? ""`, label))
}

func (p tab) expectField(question, label, want string) {
	p.Helper()
	if got := p.answerField(question, label); got != want {
		p.Errorf("%s of %s\n got %q\nwant %q", label, question, got, want)
	}
}

func TestAPassedComparisonHidesNoFailedOne(t *testing.T) {
	p := open(t, "TestSeveralBaselines")
	p.expect(comparisonTitles, "✗NoRegression failed|✗NoWorseThan failed|✓NoWorseThan passed|✓NoWorseThan (2) passed")
	p.expect(`all("#changes h3 + p").map((p) => p.textContent.replace("run1 against ", ""))`, "the baseline baseline.json,strong,weak,weak")
	p.expect(answerCell("a")+`.textContent.includes("▼")`, "true")
	p.expect(answerCell("c")+`.textContent.includes("▼")`, "true")
	p.expectField("a", "Compared with", "the baseline baseline.json (NoRegression failed)")
	p.expectField("c", "Compared with", "strong (NoWorseThan failed)")
	p.expect(`one("#detail .scores").textContent.includes("worse, was 10.00")`, "true")
	p.screenshot("several-baselines")
}

func TestComparisonsInsideOtherGatesAreShown(t *testing.T) {
	p := open(t, "TestNestedBaselines")
	p.expect(comparisonTitles, `✗Tagged("early"): NoRegression failed|✗EachQuestion: NoRegression failed|✗mine: Tagged("early"): NoRegression failed|`+
		`✓Tagged("late"): NoRegression passed|✓EachQuestion: NoWorseThan passed|✓EachQuestion: NoWorseThan (2) passed`)
	p.expect(`one("#changes h3 + p").textContent`, "run1 against the baseline baseline.json, on 2 of 4 questions")
	p.expectField("a", "Compared with", `the baseline baseline.json (Tagged("early"): NoRegression failed)`)
	p.show("dark", 375, 800)
	p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

func TestTheAcceptCommandCoversTheSnapshot(t *testing.T) {
	p := open(t, "TestSeveralBaselines")
	p.expect(`all(".failure code").map((c) => c.textContent).filter((c) => c.startsWith("RAGTEST_UPDATE"))`,
		"RAGTEST_UPDATE=1 go test -tags scenario -v -run '^TestSeveralBaselines$|^TestSnapshot$' github.com/ragtest/ragtest/internal/dev/e2e/report/scenario")
}

func TestEvidenceInPiecesIsNotBlamedOnTheAnswer(t *testing.T) {
	const pieces = `evidence arrived in pieces, so try larger chunks or more overlap: "The kiosk on the north pier sells" ✂ "tea and cinnamon buns until noon."`
	p := open(t, "TestPieces")
	p.expect(`all("#diagnosis tbody tr").map((row) => row.textContent)`, "Evidence arrived in pieces1,Evidence retrieved but answered badly1,Not failing2")
	p.expectField("a", "Diagnosis", "evidence retrieved, so look at the step that writes the answer")
	p.expectField("b", "Diagnosis", pieces)
	p.expectField("c", "Diagnosis", pieces) // blamed, though not bad
	p.expect(answerCell("c")+`.classList.contains("failing")`, "false")
	p.expectField("d", "Diagnosis", "")
}
