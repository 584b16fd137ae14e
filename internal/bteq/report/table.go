package report

import (
	"bytes"
	"slices"
	"strings"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

// foldIndent is how far the further lines of a folded row stand in.
const foldIndent = 2

// cell is the place of a column, or of a total, and its value in the current row.
type cell struct {
	// index is the position among the batch's columns.
	index  int
	format *types.Format
	title  []string
	left   bool
	// at and width are the room for the value, and titleEnd is where a side title ends.
	at, width, titleEnd int
	omitted, suppressed bool
	// first and last mark the ends of a line.
	first, last bool

	// printer and nullable are those of the batch in hand.
	printer        columnar.Printer
	nullable       bool
	text, previous []byte
}

func newCell(index int, column types.Column) (*cell, error) {
	format, err := types.ParseFormat(column.Format, column.Type)
	left := column.Type.IsString() || column.Type.IsBytes() || column.Type.Is(types.Period)
	return &cell{index: index, format: format, title: strings.Split(column.Title, "//"), left: left}, err
}

func (c *cell) changed() bool { return !bytes.Equal(c.text, c.previous) }

// sideTitle returns the title on one line.
func (c *cell) sideTitle() string { return strings.Join(c.title, " ") }

// arrange gives each column its place, and returns the width of the table.
func (r *report) arrange() int {
	sideWidth := 0
	for i, c := range r.columns {
		c.omitted, c.suppressed, c.width = r.Omit.Has(i+1), r.Suppress.Has(i+1), c.format.Width()
		if t := c.format.Type; t.IsString() && r.Alignment == Bytes {
			c.width *= r.Charset.Width(t.Unicode)
		}
		if !c.omitted {
			r.shown, sideWidth = append(r.shown, c), max(sideWidth, r.measure(c.sideTitle()))
		}
		if len(r.shown) > 0 && (r.FoldLine.Has(i+1) || i == len(r.columns)-1) {
			r.shown[len(r.shown)-1].last = true
		}
	}
	at, tableWidth := 0, 0
	for i, c := range r.shown {
		if c.first = i == 0 || r.shown[i-1].last; c.first {
			at = min(i, 1) * foldIndent
		}
		switch {
		case !r.sideways:
			c.width = max(c.width, r.titleWidth(c))
		case c.first && (i > 0 || c.last):
			c.titleEnd, at = sideWidth, sideWidth+r.gap
		default:
			c.titleEnd = at + r.measure(c.sideTitle())
			at = c.titleEnd + r.gap
		}
		c.at, at = at, at+c.width+r.gap
		tableWidth = max(tableWidth, c.at+c.width)
	}
	return tableWidth
}

func (r *report) titleWidth(c *cell) int {
	width := 0
	for _, line := range c.title {
		width = max(width, r.measure(line))
	}
	return width
}

// writeTitles writes the column headings. Short titles stand at the foot of tall ones.
func (r *report) writeTitles() {
	if r.NoHeading || r.sideways || !slices.ContainsFunc(r.shown, func(c *cell) bool { return r.titleWidth(c) > 0 }) {
		return
	}
	for rest := r.shown; len(rest) > 0; {
		line := rest[:slices.IndexFunc(rest, func(c *cell) bool { return c.last })+1]
		rest = rest[len(line):]
		tallest := slices.MaxFunc(line, func(a, b *cell) int { return len(a.title) - len(b.title) })
		for height := len(tallest.title); height > 0; height-- {
			for _, c := range line {
				r.putTitle(c, len(c.title)-height)
			}
			r.endLine()
		}
		if r.TitleDashes.Has(0) {
			for _, c := range line {
				if r.titleWidth(c) > 0 {
					r.putDashes(r.margin+c.at, c.width)
				}
			}
			r.endLine()
		}
	}
}

// putTitle adds one line of a title, flush right with the others.
func (r *report) putTitle(c *cell, line int) {
	if line >= 0 {
		end := c.at + c.width
		if c.left {
			end = c.at + r.titleWidth(c)
		}
		r.putString(r.margin+end-r.measure(c.title[line]), c.title[line])
	}
	r.putSeparator(c)
}

func (r *report) putSeparator(c *cell) {
	if !c.last && len(r.separator) > 0 {
		r.put(r.margin+c.at+c.width, r.separator, r.gap)
	}
}

// writeRow writes the values that the columns hold. The first row under a heading repeats them all.
func (r *report) writeRow(first bool) {
	for _, c := range r.shown {
		if r.sideways {
			r.putString(r.margin+c.titleEnd-r.measure(c.sideTitle()), c.sideTitle())
			r.put(r.margin+c.titleEnd, r.separator, r.gap)
		}
		if !c.suppressed || first || c.changed() {
			// A value with more bytes than its column reserves moves the rest of the line, and stays whole.
			at, width := r.margin+c.at, r.Alignment.measure(c.text)
			if !c.left {
				at += c.width - width
			}
			r.put(at, c.text, width)
		}
		if r.putSeparator(c); c.last {
			r.endValues()
		}
	}
}
