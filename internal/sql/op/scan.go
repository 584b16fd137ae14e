package op

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Nearly all text that is converted is spelt plainly. DuckDB's casts accept too much, and a pattern
// that vets their input costs ten times what reading it here does. Other text gives null, so a scan
// must come first in a Coalesce whose rest reads by the full rules.

const (
	// wordDigits is how many digits always fit in 64 bits.
	wordDigits = 18
	// usualScale leaves room for the whole digits of a type that has more than wordDigits in all.
	usualScale = 6
)

var (
	scanInteger  = scanner("integer", types.Of(types.BigInt), fixedScan(0))
	scanFloat    = scanner("float", types.Of(types.Float), scanFloatBits)
	scanDecimals = func() (byScale [wordDigits + 1]*plan.Op) {
		for scale := range byScale {
			byScale[scale] = scanner("decimal"+strconv.Itoa(scale), types.DecimalOf(wordDigits, scale), fixedScan(scale))
		}
		return byScale
	}()
	scanTimes = map[types.Kind]*plan.Op{
		types.Timestamp: scanner("timestamp", types.TimestampOf(types.MaxSecondScale), scanMicros),
		types.Time:      scanner("time", types.TimeOf(types.MaxSecondScale), scanMicros),
		types.Date: scanner("date", types.Of(types.Date), func(text, layout string) (int64, bool) {
			n, ok := scanMicros(text, layout)
			return int64(dayAt(n)), ok
		}),
	}
)

// What becomes of the digits that a scale has no room for. This is a number's layout.
const (
	refusing   = ""
	cutting    = "cut"
	tiesToEven = "even"
)

// ScanNumber reads digits with any minus, point and outer blanks. It cuts the fraction for an integer, and
// rounds ties to even for a decimal.
func ScanNumber(text plan.Expr, t types.Type) plan.Expr {
	o, excess := scanInteger, cutting
	switch {
	case t.Kind == types.Float:
		o, excess = scanFloat, refusing
	case t.IsDecimal() && t.Precision > wordDigits && t.Scale > usualScale:
		o, excess = scanDecimals[usualScale], refusing
	case t.IsDecimal():
		o, excess = scanDecimals[t.Scale], tiesToEven
	}
	return TryCast(Apply(o, o.Hosted.Result, text, Text(excess)), t)
}

// ScanTime reads a date, or a time or timestamp without a zone. Its layout has one of YMDhms for each
// digit, and punctuation for itself. It may end in a point and an f for each digit that a fraction may have.
func ScanTime(text plan.Expr, t types.Type, layout string) plan.Expr {
	return Apply(scanTimes[t.Kind], t, text, Text(layout))
}

func scanner(name string, result types.Type, scan func(text, layout string) (int64, bool)) *plan.Op {
	text := types.Of(types.VarChar)
	return hostedOp(plan.Signature{Name: "terrarium_scan_" + name, Params: []types.Type{text, text}, Result: result, Scan: scan},
		func(args []types.Value) (types.Value, error) {
			if word, ok := scan(args[0].(string), args[1].(string)); ok {
				return valueOfWord(word, result), nil
			}
			return nil, nil
		})
}

func isScan(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && (call.Op == tryCast && isScan(call.Args[0]) || call.Op.Hosted != nil && call.Op.Hosted.Scan != nil)
}

func valueOfWord(word int64, t types.Type) types.Value {
	switch t.Kind {
	case types.Decimal:
		return apd.New(word, -int32(t.Scale))
	case types.Float:
		return math.Float64frombits(uint64(word))
	case types.Date:
		return types.Days(word)
	case types.Time:
		return types.Clock(word)
	case types.Timestamp:
		return types.Instant(word)
	}
	return word
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// fixedScan reads a number, times ten to the power of scale.
func fixedScan(scale int) func(text, excess string) (int64, bool) {
	return func(text, excess string) (n int64, ok bool) {
		text, negative := strings.CutPrefix(strings.Trim(text, " "), "-")
		whole, places, rest := len(text), 0, ""
		for i := range len(text) {
			switch c := text[i]; {
			case c == '.' && whole == len(text):
				whole = i
			case !isDigit(c):
				return 0, false
			case i < whole:
				n = n*10 + int64(c-'0')
			case places < scale:
				n, places = n*10+int64(c-'0'), places+1
			case rest == "":
				rest = text[i:]
			}
		}
		n *= types.Pow10(scale - places)
		if rest = strings.TrimRight(rest, "0"); excess == tiesToEven && (rest > "5" || rest == "5" && n%2 == 1) {
			n++
		}
		ok = whole+places > 0 && whole+scale <= wordDigits && n < types.Pow10(wordDigits) && (rest == "" || excess != refusing)
		if negative {
			n = -n
		}
		return n, ok
	}
}

func scanFloatBits(text, _ string) (int64, bool) {
	text = strings.Trim(text, " ")
	if len(text) > types.MaxPrecision || strings.ContainsFunc(text, func(r rune) bool { return r != '-' && r != '.' && (r < '0' || r > '9') }) {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return int64(math.Float64bits(f)), err == nil
}

// scanMicros counts from 1970, or from midnight if the layout has no date.
func scanMicros(text, layout string) (int64, bool) {
	if text == "" || len(text) > len(layout) {
		return 0, false
	}
	var year, month, day, hour, minute, second, micros int
	unit := types.MicrosPerSecond
	for i := range len(text) {
		digit := int(text[i] - '0')
		switch mark := layout[i]; {
		case digit > 9 && text[i] == mark && mark < 'A':
		case digit > 9:
			return 0, false
		case mark == 'Y':
			year = year*10 + digit
		case mark == 'M':
			month = month*10 + digit
		case mark == 'D':
			day = day*10 + digit
		case mark == 'h':
			hour = hour*10 + digit
		case mark == 'm':
			minute = minute*10 + digit
		case mark == 's':
			second = second*10 + digit
		case mark == 'f':
			unit /= 10
			micros += digit * unit
		default:
			return 0, false
		}
	}
	whole := len(text) == len(layout) || strings.HasPrefix(layout[len(text):], ".f") || strings.HasPrefix(layout[len(text)-1:], "ff")
	if !whole || hour > 23 || minute > 59 || second > 59 {
		return 0, false
	}
	clock := types.Clock(((hour*60+minute)*60+second)*types.MicrosPerSecond + micros)
	if !strings.Contains(layout, "Y") {
		return int64(clock), true
	}
	date, ok := types.DateOf(year, month, day)
	return int64(date.At(clock)), ok
}
