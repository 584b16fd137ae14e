package types

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// digitBuffer holds the digits of any common number, on the stack.
type digitBuffer [96]byte

// stamps is a Numeric made ready for many values. Each starts as a copy of the text of zero and has
// its digits written over that.
type stamps struct {
	positive, negative string
	// places and commas are the offsets of each digit and each comma of Whole and Fraction.
	places, commas []int
	// forced is the offset from which all is printed; exponent, that of what follows the E.
	forced, exponent int
	scale            int
}

func newStamps(n *Numeric) *stamps {
	s := &stamps{scale: n.Scale()}
	start := len(n.Prefix.Positive + n.Floating.Positive)
	mask := n.Whole + n.Point + n.Fraction
	for i, c := range mask {
		switch c {
		case '9', 'Z':
			s.places = append(s.places, start+i)
		case ',':
			s.commas = append(s.commas, start+i)
		}
	}
	blank := n.Blank()
	s.forced, s.exponent = start+len(blank), start+len(mask+"E")
	zero := strings.Repeat(" ", len(n.Floating.Positive)) + blank + strings.ReplaceAll(mask[len(blank):], "9", "0")
	if e := n.Exponent; e != nil {
		zero += "E" + e.Sign.Positive + strings.Repeat("0", e.Digits)
	}
	s.positive = n.Prefix.Positive + zero + n.Suffix.Positive
	s.negative = n.Prefix.Negative + zero + n.Suffix.Negative
	return s
}

// AppendInt is Append for an integer or an interval.
func (f *Format) AppendInt(dst []byte, n int64) []byte {
	if f.Type.Kind == Interval {
		return f.appendInterval(dst, n)
	}
	return f.AppendDecimal(dst, n>>63, uint64(n), 0)
}

// AppendDecimal is Append for a decimal, given as the halves of its unscaled value in 128 bits.
func (f *Format) AppendDecimal(dst []byte, high int64, low uint64, scale int) []byte {
	var buffer digitBuffer
	negative, upper := high < 0, uint64(high)
	if negative {
		var borrow uint64
		low, borrow = bits.Sub64(0, low, 0)
		upper, _ = bits.Sub64(0, upper, borrow)
	}
	if upper == 0 {
		return f.appendExact(dst, negative, strconv.AppendUint(buffer[:0], low, 10), scale)
	}
	first, last := bits.Div64(upper, low, 1e19)
	digits := appendPadded(strconv.AppendUint(buffer[:0], first, 10), last, 19)
	return f.appendExact(dst, negative, digits, scale)
}

// AppendFloat is Append for a float.
func (f *Format) AppendFloat(dst []byte, x float64) []byte {
	var buffer digitBuffer
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return f.appendOverflow(dst)
	}
	scale := -1
	if f.Numeric != nil {
		if f.Numeric.Exponent != nil {
			return f.appendScientific(dst, x)
		}
		scale = f.stamps.scale
	}
	digits, scale := withoutPoint(strconv.AppendFloat(buffer[:0], math.Abs(x), 'f', scale, 64))
	return f.appendExact(dst, x < 0, digits, scale)
}

func withoutPoint(text []byte) (digits []byte, scale int) {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	return append(text[:len(whole)], fraction...), len(fraction)
}

// appendExact appends the number whose last scale digits follow its point. It may change digits.
func (f *Format) appendExact(dst []byte, negative bool, digits []byte, scale int) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	switch {
	case f.Numeric == nil:
		return appendShortest(dst, negative, rescale(digits, scale, max(scale, 0)), max(scale, 0))
	case f.Numeric.Exponent != nil:
		x, _ := strconv.ParseFloat("0"+string(digits)+"e"+strconv.Itoa(-scale), 64)
		if negative {
			x = -x
		}
		return f.appendScientific(dst, x)
	}
	return f.appendDigits(dst, negative, rescale(digits, scale, f.stamps.scale))
}

// rescale adds zeros to digits that have no leading zero, or rounds some away with ties to even.
func rescale(digits []byte, from, to int) []byte {
	if from == to {
		return digits
	}
	for ; from < to && len(digits) > 0; from++ {
		digits = append(digits, '0')
	}
	keep := len(digits) - (from - to)
	if keep < 0 || len(digits) == 0 {
		return nil
	}
	kept, dropped := digits[:keep], bytes.TrimRight(digits[keep:], "0")
	odd := keep > 0 && kept[keep-1]%2 == 1
	if string(dropped) < "5" || string(dropped) == "5" && !odd {
		return kept
	}
	for i := keep - 1; i >= 0; i-- {
		if kept[i] != '9' {
			kept[i]++
			return kept
		}
		kept[i] = '0'
	}
	digits[keep] = '0'
	digits[0] = '1'
	return digits[:keep+1]
}

// appendDigits lays out digits that are at the format's scale and have no leading zero.
func (f *Format) appendDigits(dst []byte, negative bool, digits []byte) []byte {
	n, s := f.Numeric, f.stamps
	switch {
	case len(digits) > len(s.places):
		return f.appendOverflow(dst)
	case len(digits) == 0 && n.BlankZero:
		return AppendBlanks(dst, f.width)
	}
	negative = negative && len(digits) > 0
	start := len(dst)
	dst = append(dst, Affix{s.positive, s.negative}.For(negative)...)
	text, places := dst[start:], s.places[len(s.places)-len(digits):]
	for i, digit := range digits {
		text[places[i]] = digit
	}
	first := s.forced
	if len(places) > 0 {
		first = min(first, places[0])
	}
	for _, comma := range s.commas {
		if comma > first {
			text[comma] = ','
		}
	}
	floating := n.Floating.For(negative)
	copy(text[first-len(floating):], floating)
	if n.Overpunched {
		last := &text[s.places[len(s.places)-1]]
		*last = Affix{PositiveOverpunch, NegativeOverpunch}.For(negative)[*last-'0']
	}
	return dst
}

// appendScientific scales a number so that its digits fill all the format's places.
func (f *Format) appendScientific(dst []byte, x float64) []byte {
	var buffer, scratch digitBuffer
	e, s := f.Numeric.Exponent, f.stamps
	text := strconv.AppendFloat(buffer[:0], math.Abs(x), 'e', len(s.places)-1, 64)
	mantissa, power, _ := bytes.Cut(text, []byte("e"))
	exponent, _ := strconv.Atoi(string(power))
	if x == 0 {
		return f.appendDigits(dst, false, nil)
	}
	exponent -= len(s.places) - s.scale - 1
	power = appendPadded(scratch[:0], uint64(max(exponent, -exponent)), e.Digits)
	if len(power) > e.Digits {
		return f.appendOverflow(dst)
	}
	digits, _ := withoutPoint(mantissa)
	at := len(dst) + s.exponent
	dst = f.appendDigits(dst, x < 0, digits)
	at += copy(dst[at:], e.Sign.For(exponent < 0))
	copy(dst[at:], power)
	return dst
}

func appendShortest(dst []byte, negative bool, digits []byte, scale int) []byte {
	if len(digits) == 0 {
		return append(dst, '0')
	}
	if negative {
		dst = append(dst, '-')
	}
	point := max(len(digits)-scale, 0)
	dst = append(dst, digits[:point]...)
	fraction := bytes.TrimRight(digits[point:], "0")
	if len(fraction) > 0 {
		dst = append(appendRepeated(append(dst, '.'), '0', scale-len(digits)), fraction...)
	}
	return dst
}

func (f *Format) appendOverflow(dst []byte) []byte { return appendRepeated(dst, '*', f.width) }

// appendPadded appends n with enough leading zeros to have the given count of digits.
func appendPadded(dst []byte, n uint64, width int) []byte {
	var buffer [20]byte
	digits := strconv.AppendUint(buffer[:0], n, 10)
	return append(appendRepeated(dst, '0', width-len(digits)), digits...)
}

func appendRepeated(dst []byte, c byte, count int) []byte {
	for range count {
		dst = append(dst, c)
	}
	return dst
}
