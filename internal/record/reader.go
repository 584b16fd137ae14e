package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"terrarium/internal/charset"
)

const (
	// MaxLength is the size of the longest record.
	MaxLength = 16 << 20
	// A Read ends early once it has usualLength for each record asked for, and at least fewestBytes.
	// So memory does not grow with the width of the records.
	usualLength = 64
	fewestBytes = 2 << 20
)

// Records is a run of records as their file holds them, without lengths and line ends.
type Records struct {
	File  string
	data  []byte
	spans []span
}

type span struct {
	start, end int32
	number     int64
}

// Len counts the records.
func (r Records) Len() int { return len(r.spans) }

// Raw returns the bytes of a record.
func (r Records) Raw(i int) []byte { return r.data[r.spans[i].start:r.spans[i].end] }

// Number returns a record's place in its file, counting from 1.
func (r Records) Number(i int) int64 { return r.spans[i].number }

// bytes returns those of one or more records.
func (r Records) bytes() []byte { return r.data[r.spans[0].start:r.spans[r.Len()-1].end] }

// Slice returns the records from one index up to another.
func (r Records) Slice(from, to int) Records { return Records{r.File, r.data, r.spans[from:to]} }

// Reader cuts a file into records. It reads straight through, so the file may be a pipe.
type Reader struct {
	// Layout's fields may change between reads.
	Layout
	name    string
	file    io.Reader
	scanner *bufio.Scanner
	number  int64
	// lineEnd is a line feed, unless the file has only carriage returns.
	lineEnd byte
	// lastSize is the bytes of the last Read, as a guess at the next.
	lastSize int
}

// NewReader reads a file, which errors will call name.
func NewReader(file io.Reader, name string, layout Layout) *Reader {
	return &Reader{Layout: layout, name: name, file: file}
}

// Number counts the records read and skipped so far.
func (r *Reader) Number() int64 { return r.number }

// Skip passes over n records, or as many as there are.
func (r *Reader) Skip(n int64) error {
	for ; n > 0; n-- {
		if !r.scan() {
			return r.failure()
		}
	}
	return nil
}

// Read returns from one to limit records, or io.EOF. Any other error is an *Error, after which the
// next record can't be found.
func (r *Reader) Read(limit int) (Records, error) {
	records := Records{File: r.name, data: make([]byte, 0, r.lastSize+r.lastSize/16), spans: make([]span, 0, min(limit, 1<<17))}
	for records.Len() < limit && len(records.data) < max(limit*usualLength, fewestBytes) && r.scan() {
		raw, start := r.scanner.Bytes(), len(records.data)
		if !r.isFiller(raw) {
			records.data = append(records.data, raw...)
			records.spans = append(records.spans, span{int32(start), int32(len(records.data)), r.number})
		}
	}
	if r.lastSize = len(records.data); records.Len() > 0 {
		return records, nil
	}
	if err := r.failure(); err != nil {
		return records, err
	}
	return records, io.EOF
}

// isFiller reports whether a line is blank, and so can't be a record of several delimited fields.
func (r *Reader) isFiller(line []byte) bool {
	return r.Format == VarText && len(r.Fields) != 1 && len(bytes.TrimLeft(line, " ")) == 0 && !bytes.Contains(line, r.delimiter())
}

func (r *Reader) scan() bool {
	if r.scanner == nil {
		if r.isLines() {
			r.file, _ = charset.Lines(r.file)
		}
		r.scanner = bufio.NewScanner(r.file)
		r.scanner.Buffer(make([]byte, 1<<20), MaxLength)
		r.scanner.Split(r.splitter())
	}
	// After a failed read, the scanner would pass off part of a line as the last.
	if r.scanner.Err() != nil || !r.scanner.Scan() || r.scanner.Err() != nil {
		return false
	}
	r.number++
	return true
}

func (r *Reader) failure() error {
	if r.scanner == nil || r.scanner.Err() == nil {
		return nil
	}
	err := r.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("it is longer than %d bytes", MaxLength)
	}
	return &Error{r.name, r.number + 1, err}
}

func (r *Reader) splitter() bufio.SplitFunc {
	switch r.Format {
	case Formatted, Binary:
		return r.splitCounted
	case Unformatted:
		return r.splitUnformatted
	case DIF:
		return splitDIF
	}
	return r.splitLine
}

func (r *Reader) splitLine(data []byte, atEOF bool) (int, []byte, error) {
	if r.lineEnd == 0 {
		switch {
		case bytes.IndexByte(data, '\n') >= 0:
			r.lineEnd = '\n'
		case atEOF || len(data) == MaxLength:
			r.lineEnd = '\r'
		default:
			return 0, nil, nil
		}
	}
	end := bytes.IndexByte(data, r.lineEnd)
	if r.Quote != "" && end >= 0 {
		end = r.quotedLineEnd(data, end)
	}
	switch {
	case end >= 0:
		return end + 1, bytes.TrimSuffix(data[:end], []byte("\r")), nil
	case atEOF && len(data) > 0:
		return len(data), bytes.TrimSuffix(data, []byte("\r")), nil
	}
	return 0, nil, nil
}

func (r *Reader) splitCounted(data []byte, atEOF bool) (int, []byte, error) {
	start := r.lengthSize()
	if len(data) < start {
		return incomplete(data, atEOF)
	}
	end := start + int(unsigned(data[:start]))
	switch {
	case end > len(data), end == len(data) && r.Format == Formatted:
		return incomplete(data, atEOF)
	case r.Format == Binary:
		return end, data[start:end], nil
	case data[end] != '\n' && data[end] != '\r':
		return 0, nil, fmt.Errorf("no line feed follows its %d bytes: the file is not in this format", end-start)
	}
	return end + 1, data[start:end], nil
}

func (r *Reader) splitUnformatted(data []byte, atEOF bool) (int, []byte, error) {
	rest, whole := data[min(len(data), r.indicatorSize()):], len(data) > 0
	for i := 0; whole && i < len(r.Fields); i++ {
		_, rest, whole = r.shapeOf(&r.Fields[i]).cut(rest)
	}
	if end := len(data) - len(rest); whole && end > 0 {
		return end, data[:end], nil
	}
	return incomplete(data, atEOF)
}

// incomplete asks the scanner for more of a binary record.
func incomplete(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF && len(data) > 0 {
		return 0, nil, errors.New("the file ends within it: it is cut short, or not in this format")
	}
	return 0, nil, nil
}
