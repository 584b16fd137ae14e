package report

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/protocol"
	"terrarium/internal/relay"
	"terrarium/internal/sql/columnar"
)

// pieceBytes bounds the text that is laid out at a time, however wide the rows.
const pieceBytes = 1 << 20

type report struct {
	sheet
	// columns are the result's, and shown those of them that are not omitted.
	columns, shown []*cell
	summaries      [][]total
	breaks         []columnBreak
	sideways       bool
	// separator is empty if it is only blanks; gap is its width.
	separator []byte
	gap       int
	// margin is the room to the left of the table.
	margin, tableWidth int
	page               page
	// started is set once a row has been written.
	started bool
	// stamp is set only where rows depend on no other.
	stamp []byte

	result protocol.Result
	// others writes the rows that are laid out apart, whose overflow follows.
	others                  relay.Writer
	othersLines, othersRows atomic.Bool
}

// columnBreak is what happens between two rows that differ in a column.
type columnBreak struct {
	*cell
	blankLines         int
	underline, newPage bool
}

// Write writes the first count rows of a result as a report.
func Write(w io.Writer, result protocol.Result, count int64, settings Settings) (Overflow, error) {
	r, err := newReport(w, result, settings)
	if err != nil {
		return Overflow{}, err
	}
	for batch, err := range protocol.Take(result.Rows, count) {
		if err == nil {
			err = r.add(batch)
		}
		if err != nil {
			return r.Overflow, cmp.Or(r.others.Flush(), err)
		}
	}
	r.endPage(false)
	err = cmp.Or(r.others.Flush(), r.out.Flush())
	return Overflow{r.Lines || r.othersLines.Load(), r.Rows || r.othersRows.Load()}, err
}

// add writes a batch. Once the titles are out, rows that depend on no other are laid out side by side.
func (r *report) add(batch arrow.RecordBatch) error {
	if !r.started || r.Paged || r.breaks != nil || r.summaries != nil || slices.ContainsFunc(r.shown, func(c *cell) bool { return c.suppressed }) {
		r.writeBatch(batch)
		return r.out.Flush()
	}
	step := int64(max(pieceBytes/max(r.tableWidth, 1), 1))
	for start := int64(0); start < batch.NumRows(); start += step {
		if err := r.others.Add(batch.NewSlice(start, min(start+step, batch.NumRows())), r.render); err != nil {
			return err
		}
	}
	return nil
}

// render lays out rows as a report of their own that has begun already.
func (r *report) render(dst []byte, batch arrow.RecordBatch) ([]byte, error) {
	text := bytes.NewBuffer(dst)
	other, err := newReport(text, r.result, r.Settings)
	if err != nil {
		return dst, err
	}
	other.started, other.stamp = true, other.newStamp()
	other.writeBatch(batch)
	r.othersLines.CompareAndSwap(false, other.Lines)
	r.othersRows.CompareAndSwap(false, other.Rows)
	err = other.out.Flush()
	return text.Bytes(), err
}

// Width returns how long the lines of a result's rows can be.
func Width(result protocol.Result, settings Settings) (int, error) {
	r, err := newReport(io.Discard, result, settings)
	if err != nil {
		return 0, err
	}
	return r.tableWidth, nil
}

func newReport(w io.Writer, result protocol.Result, settings Settings) (*report, error) {
	r := &report{sheet: newSheet(w, settings), result: result, others: relay.Writer{File: w}}
	r.sideways = settings.SideTitles.Has(0) && !settings.NoHeading
	if r.gap = r.measure(r.Separator); strings.Trim(r.Separator, " ") != "" {
		r.separator = []byte(r.Separator)
	}
	for i, column := range result.Columns {
		c, err := newCell(i, column)
		if err != nil {
			return nil, err
		}
		r.columns = append(r.columns, c)
		r.addBreak(c)
	}
	if r.tableWidth = r.arrange(); r.Paged {
		r.margin = max(r.Width-r.tableWidth, 0) / 2
	}
	return r, r.arrangeSummaries(result.Summaries)
}

func (r *report) addBreak(c *cell) {
	n := c.index + 1
	b := columnBreak{cell: c, underline: r.Underline.Has(n), newPage: r.Paged && r.PageBreak.Has(n)}
	if r.SkipDouble.Has(n) {
		b.blankLines = 2
	} else if r.SkipLine.Has(n) {
		b.blankLines = 1
	}
	if b != (columnBreak{cell: c}) {
		r.breaks = append(r.breaks, b)
	}
}

func (r *report) writeBatch(batch arrow.RecordBatch) {
	arrays := batch.Columns()
	cells := slices.Clone(r.columns)
	for _, t := range slices.Concat(r.summaries...) {
		cells = append(cells, t.cell)
	}
	for _, c := range cells {
		c.nullable = arrays[c.index].NullN() > 0
		c.printer = columnar.NewUnpaddedPrinter(c.format, arrays[c.index])
	}
	for row := range int(batch.NumRows()) {
		if len(r.summaries) > 0 {
			if n, _ := columnar.ValueAt(arrays[len(r.columns)], row).(int64); n > 0 {
				r.writeSummary(int(n), arrays, row)
				continue
			}
		}
		for _, c := range r.columns {
			r.load(c, arrays, row)
		}
		if r.stamp == nil || !r.stampRow() {
			r.writeRow(r.startRow())
		}
	}
}

// load gives a cell its text in a row.
func (r *report) load(c *cell, arrays []arrow.Array, row int) {
	if c.text, c.previous = c.previous[:0], c.text; c.nullable && arrays[c.index].IsNull(row) {
		c.text = append(c.text, r.Null...)
		size, _ := r.Alignment.fit(c.text, c.width)
		c.text = c.text[:size]
		return
	}
	if c.text = c.printer(c.text, row); c.left && r.BlankControls {
		for i, b := range c.text {
			if b < ' ' && b != substitute {
				c.text[i] = ' '
			}
		}
	}
}

// substitute stands for a character that could not be translated.
const substitute = 0x1a

// startRow writes what comes before a row, and reports whether that was a heading.
func (r *report) startRow() bool {
	var due columnBreak
	for _, b := range r.breaks {
		if r.started && b.changed() {
			due = columnBreak{nil, max(due.blankLines, b.blankLines), due.underline || b.underline, due.newPage || b.newPage}
		}
	}
	if due.underline {
		r.putDashes(r.margin, r.tableWidth)
		r.endLine()
	}
	if r.started && !due.newPage && !r.pageIsFull(due.blankLines) {
		r.blankLines(due.blankLines)
		return false
	}
	r.endPage(true)
	r.startPage()
	return true
}
