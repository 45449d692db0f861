package answer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/load/htmltext"
)

func TestContextStatesEachCell(t *testing.T) {
	const plans = "The price of the Solo plan is $9.\nThe Solo plan does not have phone support.\nThe price of the Team plan is $24.\nThe Team plan has phone support."
	for name, c := range map[string]struct{ text, want string }{
		"Markdown":           {"Plans\n\n| Plan | Price | Phone support |\n|---|--:|:-:|\n| Solo | $9 | No |\n| Team | $24 | Yes |\nMore.", "Plans\n\n" + plans + "\nMore."},
		"no outer pipes":     {"Plan|Price|Phone support\n-|-|-\nSolo|$9|✗\nTeam|$24|✓", plans},
		"no separator":       {"Plan | Price | Phone support\r\nSolo | $9 | ❌\r\nTeam | $24 | ✔️", plans},
		"years":              {"| Office | 2022 | 2023 |\n| Leeds | 41 | 57 |", "The Leeds office had 41 in 2022.\nThe Leeds office had 57 in 2023."},
		"rows are features":  {"| | Solo | Team |\n|---|---|---|\n| Phone support | No | Yes |", "Solo does not have phone support.\nTeam has phone support."},
		"unit in a header":   {"| Name | Weight (kg) | Refundable |\n|---|---|---|\n| Vela | 2 | no |", "The weight of Vela is 2 kg.\nVela is not refundable."},
		"a spanning cell":    {"| Zone | Fee |\n|---|---|\n| North | $1 |\n| | $2 |", "The fee of the North zone is $1.\nThe fee of the North zone is $2."},
		"keys and values":    {"| Property | Value |\n|---|---|\n| Colour | Red |", "Colour: Red."},
		"two tables":         {"| Zone | Fee |\n|-|-|\n| North | $1 |\n| Car | Seats |\n|-|-|\n| Vela | 4 |", "The fee of the North zone is $1.\nThe seats of the Vela car is 4."},
		"a cut header":       {"Price | Seats |\n|---|---|---|\n| Solo | $9 | 1 |", "The price of Solo is $9.\nThe seats of Solo is 1."},
		"amounts as headers": {"| Plan | 1 user | 5 users |\n|-|-|-|\n| Solo | $9 | $30 |", "The 1 user of the Solo plan is $9.\nThe 5 users of the Solo plan is $30."},
		"German":             {"| Tarif | Hotline |\n|---|---|\n| Solo | Nein |\n| Team | Ja |", "Tarif Solo hat kein Hotline.\nTarif Team hat Hotline."},
		"Chinese":            {"| 套餐 | 电话支持 |\n|---|---|\n| 个人 | 否 |", "个人套餐没有电话支持。"},
	} {
		assert.Equal(t, c.want, Context(c.text), name)
	}
}

func TestContextReadsWhatTheHTMLReaderWrites(t *testing.T) {
	text := htmltext.Parse("<table><tr><th>Plan<th>Price<th>Export<tr><td><b>Solo</b><td>$9<td>✗</table>").Text
	assert.Equal(t, "The price of the Solo plan is $9.\nThe Solo plan does not have export.", strings.TrimSpace(Context(text)))
}

func TestContextInventsNoHeader(t *testing.T) {
	for _, text := range []string{
		"No table here.\n", "Run ls | wc\nor cat | less to see it.", "Home | Shop | Help", "```\n| a | b |\n|---|---|\n| 1 | 2 |\n```",
		"| Solo | $9 | No |\n| Team | $24 | Yes |", "| Solo | Free |\n| Team | $24 |", "| Leeds | Ann |\n| York | Bob |", "| Vela | 1952 |\n| Arden | 1971 |",
		"|---|---|\n| Solo | Basic |\n| Team | 4 |", "o | Basic |\n| Team | 4 | 5 |", "| Weight | 2 kg |\n| --- | --- |\n| Height | 30 cm |", "| Plan | Price |\n|---|---|",
		"| Ann | Leeds | 41 |\n| --- | --- | --- |\n| Bob | York | 8 |", "| Solo | No | Email |\n| --- | --- | --- |\n| Team | Yes | Phone |",
	} {
		assert.Equal(t, text, Context(text))
	}
}
