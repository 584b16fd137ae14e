package report

import (
	"bytes"
	"slices"

	"terrarium/internal/charset"
	"terrarium/internal/sql/types"
)

// Where each byte takes one place and nothing is cut, a line is a stamp with values written over it.
// That is most lines of most exports, and takes half as long as placing each piece.

// newStamp returns a line's separators and blanks, up to its last value. It is nil if rows are not so simple.
func (r *report) newStamp() []byte {
	last := slices.IndexFunc(r.shown, func(c *cell) bool { return c.last })
	if last < 0 || last < len(r.shown)-1 || r.sideways || r.tableWidth > r.Width && !r.Uncut {
		return nil
	}
	stamp := types.AppendBlanks([]byte{}, r.shown[last].at)
	for _, c := range r.shown[:last] {
		copy(stamp[c.at+c.width:], r.separator)
	}
	return stamp
}

// stampRow writes the values that the columns hold, unless they are not for the stamp.
func (r *report) stampRow() bool {
	line := r.line[:0]
	line = append(line, r.stamp...)
	for _, c := range r.shown {
		at := c.at
		if !c.left {
			at += c.width - len(c.text)
		}
		switch {
		case len(c.text) > c.width:
			return false
		case c.last:
			line = append(types.AppendBlanks(line, at-len(line)), c.text...)
		default:
			copy(line[at:], c.text)
		}
	}
	if !charset.IsASCII(line) {
		return false
	}
	r.line, r.tooLong = line, len(line) > r.Width && len(bytes.TrimRight(line, " ")) > r.Width
	r.endValues()
	return true
}
