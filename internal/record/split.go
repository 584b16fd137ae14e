package record

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"terrarium/internal/charset"
)

// A splitter appends the fields of a record to cells, with nil for a null.
type splitter func(cells [][]byte, raw []byte) ([][]byte, error)

func (l *Layout) fieldSplitter() splitter {
	switch l.Format {
	case VarText:
		return l.delimitedSplitter()
	case Text:
		return l.fixedSplitter()
	case DIF:
		return splitTuple
	}
	return l.binarySplitter()
}

func (l *Layout) binarySplitter() splitter {
	shapes := make([]shape, len(l.Fields))
	for i := range shapes {
		shapes[i] = l.shapeOf(&l.Fields[i])
	}
	return func(cells [][]byte, raw []byte) ([][]byte, error) {
		rest := raw[min(len(raw), l.indicatorSize()):]
		for i, shape := range shapes {
			cell, after, ok := shape.cut(rest)
			if !ok {
				return nil, fmt.Errorf("its %d bytes end within field %s", len(raw), l.Fields[i].Name)
			}
			if l.Indicators && raw[i/8]&(0x80>>(i%8)) != 0 {
				cell = nil
			}
			cells, rest = append(cells, cell), after
		}
		if len(rest) > 0 {
			return nil, errTooLong(raw, rest)
		}
		return cells, nil
	}
}

// fixedSplitter cuts lines by the widths of the fields. A short line has lost its trailing blanks.
func (l *Layout) fixedSplitter() splitter {
	widths, wide := make([]int, len(l.Fields)), l.Charset == charset.UTF16
	for i, field := range l.Fields {
		if widths[i] = field.Type.Length; l.isFixedText(field.Type) {
			widths[i] = textLength(field.Type)
		} else if wide {
			widths[i] /= 2
		}
	}
	return func(cells [][]byte, raw []byte) ([][]byte, error) {
		rest := raw
		for _, width := range widths {
			if wide {
				width = runesLength(rest, width)
			}
			width = min(width, len(rest))
			cells, rest = append(cells, rest[:width]), rest[width:]
		}
		if !l.ExtraFields && len(bytes.TrimLeft(rest, " ")) > 0 {
			return nil, errTooLong(raw, rest)
		}
		return cells, nil
	}
}

func errTooLong(raw, excess []byte) error {
	return fmt.Errorf("it has %d bytes, but the fields take %d", len(raw), len(raw)-len(excess))
}

// runesLength returns the bytes that the first n characters of UTF-8 text take.
func runesLength(text []byte, n int) int {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return end
}

func (l *Layout) delimitedSplitter() splitter {
	delimiter, quote := l.delimiter(), []byte(l.Quote)
	if len(delimiter) == 1 && l.Quote+l.Escape+l.TrimLeading+l.TrimTrailing == "" && !l.AlwaysQuoted {
		return splitAt(delimiter[0])
	}
	return func(cells [][]byte, rest []byte) ([][]byte, error) {
		for more := true; more; {
			var cell []byte
			if len(quote) > 0 && bytes.HasPrefix(rest, quote) {
				end := closingQuote(rest, quote)
				if end < 0 {
					return nil, fmt.Errorf("field %d has no closing quote", len(cells)+1)
				}
				cell = unquote(rest[:end], quote)
				if rest, more = bytes.CutPrefix(rest[end:], delimiter); !more && len(rest) > 0 {
					return nil, fmt.Errorf("field %d goes on after its closing quote", len(cells)+1)
				}
			} else if cell, rest, more = bytes.Cut(rest, delimiter); l.AlwaysQuoted && len(cell) > 0 {
				return nil, fmt.Errorf("field %d is not in quotes", len(cells)+1)
			} else if l.Escape != "" {
				cell, rest, more = l.joinEscaped(cell, rest, more)
			}
			if l.TrimLeading != "" || l.TrimTrailing != "" {
				cell = bytes.TrimRight(bytes.TrimLeft(cell, l.TrimLeading), l.TrimTrailing)
			}
			cells = append(cells, nullIfEmpty(cell))
		}
		return cells, nil
	}
}

// splitAt is the splitter of most files, in which a byte parts the fields and nothing else is special.
func splitAt(delimiter byte) splitter {
	return func(cells [][]byte, rest []byte) ([][]byte, error) {
		for end := bytes.IndexByte(rest, delimiter); end >= 0; end = bytes.IndexByte(rest, delimiter) {
			cells, rest = append(cells, nullIfEmpty(rest[:end])), rest[end+1:]
		}
		return append(cells, nullIfEmpty(rest)), nil
	}
}

func nullIfEmpty(cell []byte) []byte {
	if len(cell) == 0 {
		return nil
	}
	return cell
}

// closingQuote returns the end of the quoted field that text starts with, or -1.
func closingQuote(text, quote []byte) int {
	for end := len(quote); ; end += len(quote) {
		next := bytes.Index(text[end:], quote)
		if next < 0 {
			return -1
		}
		if end += next + len(quote); !bytes.HasPrefix(text[end:], quote) {
			return end
		}
	}
}

func unquote(quoted, quote []byte) []byte {
	text := quoted[len(quote) : len(quoted)-len(quote)]
	if !bytes.Contains(text, quote) {
		return text
	}
	return bytes.ReplaceAll(text, bytes.Repeat(quote, 2), quote)
}

// quotedLineEnd moves a line's end past the line ends within quoted fields. It returns -1 if data
// does not reach that far.
func (r *Reader) quotedLineEnd(data []byte, end int) int {
	delimiter, quote := r.delimiter(), []byte(r.Quote)
	for at := 0; ; at += len(delimiter) {
		if bytes.HasPrefix(data[at:], quote) {
			length := closingQuote(data[at:], quote)
			if at += length; length < 0 {
				return -1
			}
			if at > end {
				next := bytes.IndexByte(data[at:], r.lineEnd)
				if end = at + next; next < 0 {
					return -1
				}
			}
		}
		next := bytes.Index(data[at:end], delimiter)
		if at += next; next < 0 {
			return end
		}
	}
}
