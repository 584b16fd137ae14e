package types

import (
	"cmp"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sqlerr"
)

// Format is a FORMAT phrase as it applies to one type. It never changes, so it may be shared.
type Format struct {
	Type Type
	// Numeric lays out a number, or a date as its integer. It is nil for FN9, the shortest form.
	Numeric *Numeric
	// Parts lay out a date, a time, a timestamp or each bound of a period.
	Parts []Part

	width  int
	stamps *stamps
}

// The text around a period's bounds.
const (
	PeriodOpen      = "('"
	PeriodSeparator = "', '"
	PeriodClose     = "')"
)

const shortestWidth = MaxPrecision + len("-.")

var intervalPhrase = regexp.MustCompile(`^-[YMDHS]\(\d\)`)

// ParseFormat reads a FORMAT phrase for values of a type. An empty phrase is the type's default.
func ParseFormat(phrase string, t Type) (*Format, error) {
	if t.IsNumeric() && strings.EqualFold(phrase, "FNE") {
		return nil, sqlerr.NotSupported.New("FORMAT 'FNE'")
	}
	f := remembered(formatKey{phrase: phrase, Type: t}, func(phrase string) *Format {
		if f := (&Format{Type: t}); f.parse(cmp.Or(phrase, t.DefaultFormat(false))) {
			return f
		}
		return nil
	})
	if f == nil {
		return nil, sqlerr.InvalidFormat.New(phrase)
	}
	return f, nil
}

// PictureFormat returns the format of numbers by one of TO_CHAR's pictures, which layOut reads.
func PictureFormat(picture string, layOut func(picture string) *Numeric) *Format {
	return remembered(formatKey{phrase: picture, picture: true}, func(picture string) *Format {
		n := layOut(picture)
		return &Format{Type: Of(Number), Numeric: n, width: n.Width(), stamps: newStamps(n)}
	})
}

func (f *Format) parse(phrase string) (ok bool) {
	t, upper := f.Type, strings.ToUpper(strings.TrimSpace(phrase))
	switch {
	case t.IsNumeric() && upper == "FN9":
		f.width = shortestWidth
		return true
	case t.IsNumeric(), t.Kind == Date && strings.Contains(upper, "9"):
		if f.Numeric, ok = parseNumeric(upper, t); ok {
			f.width, f.stamps = f.Numeric.Width(), newStamps(f.Numeric)
		}
		return ok
	case t.IsTemporal():
		f.Parts, ok = parseParts(phrase, t)
		f.width = partsWidth(f.Parts, t)
		return ok
	case t.Kind == Period:
		f.Parts, ok = parseParts(phrase, t.Bound())
		f.width = 2*partsWidth(f.Parts, t.Bound()) + len(PeriodOpen+PeriodSeparator+PeriodClose)
		return ok
	case t.Kind == Interval:
		// An interval has only the format of its qualifier, which the dictionary shows.
		f.width = len("-") + t.Precision + len(":00")*int(t.To-t.From)
		if t.Scale > 0 {
			f.width += len(".") + t.Scale
		}
		return intervalPhrase.MatchString(upper)
	}
	mask, ok := expandRepeats(upper, t, MaxBytes)
	f.width = len(mask)
	return ok && mask != "" && strings.Trim(mask, "X") == ""
}

// expandRepeats writes out each c(n), c(I) and c(F) of a phrase, up to a limit on its length.
func expandRepeats(phrase string, t Type, limit int) (string, bool) {
	var mask strings.Builder
	for {
		before, after, found := strings.Cut(phrase, "(")
		if !found {
			return mask.String() + phrase, mask.Len()+len(phrase) <= limit
		}
		repeated, size := utf8.DecodeLastRuneInString(before)
		count, rest, closed := strings.Cut(after, ")")
		n, ok := repeatCount(count, t)
		if !ok || !closed || size == 0 || n > limit-mask.Len() {
			return "", false
		}
		mask.WriteString(before[:len(before)-size] + strings.Repeat(string(repeated), n))
		phrase = rest
	}
}

func repeatCount(count string, t Type) (int, bool) {
	switch count = strings.TrimSpace(count); count {
	case "I":
		return t.Digits() - t.Scale, t.IsExact()
	case "F":
		return t.Scale, t.IsExact()
	}
	n, err := strconv.ParseUint(count, 10, 31)
	return int(n), err == nil
}

// Width counts the characters of the longest text that the format gives.
func (f *Format) Width() int { return f.width }

// Text returns a value that is not null as a report shows it, in exactly Width characters.
func (f *Format) Text(v Value) string { return string(f.Justify(f.Append(nil, v), 0)) }

// Append appends the text that a value, not null, converts to. That of a number or an interval has
// its leading blanks. Strings, names of months and days, and FN9 may fall short of Width.
func (f *Format) Append(dst []byte, v Value) []byte {
	switch v := v.(type) {
	case int64:
		return f.AppendInt(dst, v)
	case float64:
		return f.AppendFloat(dst, v)
	case *apd.Decimal:
		return f.appendExact(dst, v.Negative, v.Coeff.Append(nil, 10), -int(v.Exponent))
	case string:
		return f.AppendString(dst, v)
	case []byte:
		return f.AppendBytes(dst, v)
	case Days:
		return f.AppendTime(dst, v.At(0), 0)
	case Clock:
		return f.AppendTime(dst, Instant(v), 0)
	case Instant:
		return f.AppendTime(dst, v, 0)
	}
	pair := v.(Pair)
	if offset, zoned := pair.B.(int64); zoned {
		if clock, ok := pair.A.(Clock); ok {
			return f.AppendTime(dst, Instant(clock), int(offset))
		}
		return f.AppendTime(dst, pair.A.(Instant), int(offset))
	}
	dst = f.Append(append(dst, PeriodOpen...), pair.A)
	dst = f.Append(append(dst, PeriodSeparator...), pair.B)
	return append(dst, PeriodClose...)
}

// AppendString is Append for text.
func (f *Format) AppendString(dst []byte, s string) []byte {
	if len(s) > f.width {
		count := 0
		for i := range s {
			if count++; count > f.width {
				return append(dst, s[:i]...)
			}
		}
	}
	return append(dst, s...)
}

// AppendBytes is Append for a byte string, which it spells in hexadecimal.
func (f *Format) AppendBytes(dst, b []byte) []byte {
	start := len(dst)
	dst = hex.AppendEncode(dst, b[:min(len(b), (f.width+1)/2)])
	for i := start; i < len(dst); i++ {
		if dst[i] >= 'a' {
			dst[i] -= 'a' - 'A'
		}
	}
	return dst[:min(len(dst), start+f.width)]
}

// Justify pads the text at dst[start:] to Width: strings on their right, all else on the left.
func (f *Format) Justify(dst []byte, start int) []byte {
	if f.Numeric != nil {
		return dst
	}
	end := len(dst)
	missing := f.width - utf8.RuneCount(dst[start:])
	if missing <= 0 {
		return dst
	}
	dst = AppendBlanks(dst, missing)
	if !f.Type.IsString() && !f.Type.IsBytes() {
		copy(dst[start+missing:], dst[start:end])
		AppendBlanks(dst[:start], missing)
	}
	return dst
}

var blanks = strings.Repeat(" ", 256)

// AppendBlanks appends n blanks, or none if n is negative.
func AppendBlanks(dst []byte, n int) []byte {
	for ; n > 0; n -= len(blanks) {
		dst = append(dst, blanks[:min(n, len(blanks))]...)
	}
	return dst
}
