package run

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/choice"
)

// Label is the system's name, safe to print.
func (r *Result) Label() string { return SystemLabel(r.Name) }

// SystemLabel keeps both ends of a long name, since those of a grid differ at the end.
func SystemLabel(name string) string {
	const head, tail = 19, 40
	runes := []rune(safetext.Line(name))
	if len(runes) <= head+1+tail {
		return string(runes)
	}
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}

// Labels names the first few systems, and counts the rest.
func Labels(results []*Result) string {
	const most = 4
	var names []string
	for _, r := range results {
		names = append(names, r.Label())
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], "; "), len(names)-most+1)
	}
	return strings.Join(names, "; ") // a name may have commas
}

// Statements says what a ranking of several systems shows, in a few lines that
// are the same in the log and in every report.
func (rk Ranking) Statements() []string {
	if len(rk.Results) < 2 {
		return nil
	}
	by := map[choice.Standing][]*Result{}
	furthest := 0.0
	for i, p := range rk.Places {
		if by[p.Standing] = append(by[p.Standing], rk.Results[i]); p.Standing == choice.Undecided {
			furthest = max(furthest, -p.Low)
		}
	}
	var lines []string
	add := func(s choice.Standing, what, end string) {
		if len(by[s]) > 0 {
			lines = append(lines, what+": "+Labels(by[s])+"."+end)
		}
	}
	switch {
	case rk.nothingScored():
		return []string{fmt.Sprintf("No system can be called best: all have the lowest %s.", rk.Metric.Label())}
	case rk.Ranked > 0:
		lines = rk.leadStatements()
	case len(by[choice.Errored]) > 0:
		lines = []string{"No system can be called best."}
	default:
		return nil
	}
	cheapest := ""
	for i, r := range rk.Results {
		if r == rk.Cheapest {
			cheapest = fmt.Sprintf(" The cheapest is %s, with %.0f tokens against %.0f.", r.Label(), rk.Places[i].Tokens, rk.Places[0].Tokens)
		}
	}
	add(choice.AboutAsGood, fmt.Sprintf("About as good (within %v)", choice.Margin(rk.Metric.Def().Max)), cheapest)
	add(choice.Undecided, fmt.Sprintf("Too few questions to tell (up to %.2f behind)", furthest), "")
	add(choice.Worse, "Worse", "")
	add(choice.Errored, "Not ranked, as over 5% of their questions errored and the rest may be easier", "")
	if rk.Metric != "" {
		add("", "Not ranked, having no "+rk.Metric.Label(), "")
	}
	return lines
}

func (rk Ranking) leadStatements() []string {
	l := rk.Lead
	line := fmt.Sprintf("Best by %s: %s", rk.Metric.Label(), rk.Results[0].Label())
	if l.InDoubt() {
		line = fmt.Sprintf("Highest %s: %s", rk.Metric.Label(), rk.Results[0].Label())
	} else if rk.TooFew {
		line += ", though more questions could change that"
	}
	size := "the whole corpus"
	if l.Rival != nil {
		size = fmt.Sprintf("%s times the tokens of %s", times(l.Times), l.Rival.Label())
		if l.WholeCorpus {
			size = "the whole corpus, " + size
		}
	}
	switch {
	case l.Rival == nil && l.WholeCorpus:
		return []string{line + ", but it retrieves " + size + "."}
	case rk.Ranked == 1:
		return []string{line + ", the only one that can be ranked."}
	case l.Rival == nil:
		return []string{line + "."}
	case l.Metric == "":
		return []string{line + ", but it retrieves " + size + ", which may be all of its lead. Evidence or sources in the pairs would tell."}
	}

	cut := fmt.Sprintf("Cut to that size, its %s is %s against %s.", l.Metric.Short(), l.Metric.Format(l.Cut), l.Metric.Format(l.Theirs))
	switch {
	case !l.Gone && l.WholeCorpus:
		return []string{line + ", but it retrieves " + size + ".", cut + " Try it with a lower top-k."}
	case !l.Gone:
		return []string{line + ". It retrieves " + size + ". " + cut}
	case l.Metric != rk.Metric: // the answers were not written and judged again
		line += ", but perhaps only by retrieving more: "
	case l.Cut > l.Theirs+metric.Tolerance:
		line += ", but mostly by retrieving more: "
	default:
		line += ", but only by retrieving more: "
	}
	gain := rk.Metric.Format(max(l.Ahead, 0)) + " more " + rk.Metric.Short()
	if rk.Preferred() == nil {
		return []string{line + size + ".", cut + " The extra tokens buy " + gain + ", so choose by what you can pay."}
	}
	return []string{line + size + ".", fmt.Sprintf("%s Prefer %s, unless %s is worth the tokens.", cut, l.Rival.Label(), gain)}
}

func times(ratio float64) string {
	if ratio >= 10 {
		return strconv.FormatFloat(ratio, 'f', 0, 64)
	}
	return strconv.FormatFloat(ratio, 'f', 1, 64)
}
