package op

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Hex spells a byte string in hexadecimal, in capitals.
var Hex = unary(both("hex($1)", "to_hex($1)"), func(b []byte) string { return fmt.Sprintf("%X", b) })

// IntegerToHex spells a 64-bit integer that is not negative in hexadecimal, in capitals.
var IntegerToHex = unary(both("to_hex($1)", "upper(to_base($1, 16))"), func(n int64) string { return fmt.Sprintf("%X", n) })

// HexToInteger reads hexadecimal digits as a 64-bit integer, or null if they are too large for one.
var HexToInteger = unary(giving(types.BigInt, both("TRY_CAST('0x' || $1 AS BIGINT)",
	`IF(regexp_like($1, '\A0*[0-7]?\p{XDigit}{1,15}\z'), from_base($1, 16))`)), func(digits string) types.Value {
	if n, err := strconv.ParseInt(digits, 16, 64); err == nil {
		return n
	}
	return nil
})

var reduce = binary(both(`regexp_replace($1, $2, '\1', 'g')`, searchOnTrino("regexp_replace($1, $2, '$' || '1')")), func(s, pattern string) string {
	return compiled(pattern).ReplaceAllString(s, "${1}")
})

// Reduce replaces each match of a pattern of our own by its one group, which may be absent.
func Reduce(s plan.Expr, pattern string) plan.Expr { return reduce(s, Text(pattern)) }

var printFloat = binary(both("printf($1, $2)", printFloatOnTrino), func(format string, f float64) string { return fmt.Sprintf(format, f) })

// FixedText spells a float with a given count of digits after the point.
func FixedText(f plan.Expr, scale int) plan.Expr {
	return printFloat(Text("%."+strconv.Itoa(scale)+"f"), f)
}

// ScientificText spells a float as in -1.50e+03, with a given count of digits after the point.
func ScientificText(f plan.Expr, scale int) plan.Expr {
	return printFloat(Text("%."+strconv.Itoa(scale)+"e"), f)
}

var printTime = binary(both("strftime($1, $2)", printTimeOnTrino), strftime)

// TimeText spells a date or timestamp by a pattern of strftime's, with the verbs in timeLayouts.
func TimeText(x plan.Expr, pattern string) plan.Expr { return printTime(x, Text(pattern)) }

var (
	printTimeOp    = primitive(printTime)
	numericPattern = regexp.MustCompile(`^(?:%[YymdHMSf][-/.: ]?)*%[YymdHMSf]$`)
)

// numericTimeLength is the length of a TimeText that is all numbers, and so neither varies nor ends in
// a blank. It is 0 for any other text.
func numericTimeLength(text plan.Expr) int64 {
	if call, ok := text.(*plan.Call); ok && call.Op == printTimeOp {
		if pattern, _ := ValueOf(call.Args[1]); numericPattern.MatchString(pattern.(string)) {
			return length(strftime(types.Instant(0), pattern.(string)))
		}
	}
	return 0
}

var timeLayouts = map[byte]string{
	'Y': "2006", 'y': "06", 'm': "01", 'B': "January", 'b': "Jan", 'd': "02", 'j': "002", 'A': "Monday", 'a': "Mon",
	'H': "15", 'I': "03", 'M': "04", 'S': "05", 'f': ".000000", 'p': "PM", '%': "%",
}

func strftime(x types.Value, pattern string) string {
	var text strings.Builder
	for t := civil(x); ; {
		literal, rest, found := strings.Cut(pattern, "%")
		text.WriteString(literal)
		if !found {
			return text.String()
		}
		text.WriteString(strings.TrimPrefix(t.Format(timeLayouts[rest[0]]), "."))
		pattern = rest[1:]
	}
}

// Once is Let for an x that is costly to compute, however small its text.
func Once(x plan.Expr, body func(x plan.Expr) plan.Expr) plan.Expr {
	switch x.(type) {
	case *plan.Const, *plan.Column, *plan.Fail:
		return body(x)
	}
	variable := &plan.Column{Name: "v"}
	return &plan.Let{Var: variable, Value: x, Body: body(variable)}
}
