package report

import (
	"bufio"
	"bytes"
	"io"

	"terrarium/internal/sql/types"
)

// Overflow tells what did not fit in a report's width.
type Overflow struct {
	// Lines is set if any line was too long, and Rows if one of them held values.
	Lines, Rows bool
}

// sheet builds lines from pieces of text at given positions, and writes them.
type sheet struct {
	Settings
	Overflow
	out  *bufio.Writer
	line []byte
	// used is the width of line, and tooLong whether some of its text lies beyond Width.
	used    int
	tooLong bool
	// lines counts those written.
	lines int
}

func newSheet(w io.Writer, settings Settings) sheet {
	return sheet{Settings: settings, out: bufio.NewWriterSize(w, 1<<13)}
}

// put adds text of a known width at a position, or as near to it as the line allows.
func (s *sheet) put(at int, text []byte, width int) {
	at = max(at, s.used)
	if at+width > s.Width {
		size, kept := s.Alignment.fit(text, max(s.Width-at, 0))
		s.tooLong = s.tooLong || len(bytes.TrimLeft(text[size:], " ")) > 0
		if !s.Uncut {
			text, width = text[:size], kept
		}
	}
	if len(text) == 0 {
		return
	}
	s.line, s.used = append(types.AppendBlanks(s.line, at-s.used), text...), at+width
}

func (s *sheet) putString(at int, text string) { s.put(at, []byte(text), s.measure(text)) }

func (s *sheet) measure(text string) int { return s.Alignment.measure([]byte(text)) }

func (s *sheet) putDashes(at, width int) { s.put(at, bytes.Repeat([]byte("-"), width), width) }

// endLine writes the line, without trailing blanks. An error stays in out.
func (s *sheet) endLine() {
	s.line = append(bytes.TrimRight(s.line, " "), '\n')
	_, _ = s.out.Write(s.Charset.Encode(s.out.AvailableBuffer(), s.line))
	s.Lines = s.Lines || s.tooLong
	s.line, s.used, s.tooLong = s.line[:0], 0, false
	s.lines++
}

// endValues is endLine for a line that holds values.
func (s *sheet) endValues() {
	s.Rows = s.Rows || s.tooLong
	s.endLine()
}

func (s *sheet) blankLines(n int) {
	for range n {
		s.endLine()
	}
}
