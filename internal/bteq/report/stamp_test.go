package report_test

import (
	"bytes"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"terrarium/internal/bteq/report"
	"terrarium/internal/charset"
	"terrarium/internal/protocol"
	"terrarium/internal/spool"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// A report places each piece of its first batch, and stamps the lines of the others where it can.
func TestStampedLinesAreLikePlacedOnes(t *testing.T) {
	kinds := rapid.SampledFrom([]types.Column{
		{Type: types.Of(types.Integer)}, {Type: types.Of(types.Integer), Format: "€Z9", Title: "a long title"},
		{Type: types.VarCharOf(4)}, {Type: types.VarCharOf(2), Title: "title"},
	})
	rapid.Check(t, func(t *rapid.T) {
		pick := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
		some := func() report.Selection { return report.Selection{}.With(rapid.IntRange(1, 9).Draw(t, "column"), true) }
		columns := rapid.SliceOfN(kinds, 1, 4).Draw(t, "columns")
		settings := report.Settings{
			Width: rapid.IntRange(5, 60).Draw(t, "width"), Uncut: rapid.Bool().Draw(t, "uncut"), BlankControls: rapid.Bool().Draw(t, "controls"),
			Charset: charset.UTF8, Alignment: report.Alignment(pick("COMPATIBLE", "COLUMNS")), NoHeading: true,
			Separator: pick("  ", "|", "\t", "", " § "), Null: pick("?", "", "nothing there"), Omit: some(), FoldLine: some(),
		}
		write := func(batches ...[][]types.Value) (string, report.Overflow) {
			rows := spool.New("")
			for _, batch := range batches {
				if err := rows.Add(columnar.BatchOf(columns, batch...)); err != nil {
					t.Fatal(err)
				}
			}
			var text bytes.Buffer
			overflow, err := report.Write(&text, protocol.Result{Columns: columns, Rows: rows}, rows.Rows(), settings)
			if err != nil {
				t.Fatal(err)
			}
			return text.String(), overflow
		}
		rows := make([][]types.Value, 9)
		for i := range rows {
			for _, column := range columns {
				values := []types.Value{nil, int64(7), int64(-2147483648)}
				if column.Type.IsText() {
					values = []types.Value{nil, "", "a", "a\tb ", "é漢"}
				}
				rows[i] = append(rows[i], rapid.SampledFrom(values).Draw(t, "value"))
			}
		}
		placed, placedOverflow := write(rows)
		if stamped, overflow := write(rows[:1], rows[1:]); stamped != placed || overflow != placedOverflow {
			t.Fatalf("placed, with %v:\n%s\nstamped, with %v:\n%s", placedOverflow, placed, overflow, stamped)
		}
	})
}
