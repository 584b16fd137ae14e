package op

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Operations on text. Positions count characters from 1, and counts are never negative.
var (
	Upper = unary(both("upper($1)", "replace(upper($1), 'ß', 'ẞ')"), func(s string) string { return strings.Map(upper, s) })
	Lower = unary("lower($1)", strings.ToLower)

	// Length counts characters, as a 64-bit integer.
	Length = unary("length($1)", length)
	// UTF8Length counts the bytes of text, which is quicker than counting its characters.
	UTF8Length = unary(both("strlen($1)", "length(to_utf8($1))"), func(s string) int64 { return int64(len(s)) })

	// LTrim, RTrim and Trim strip the characters of their second argument.
	LTrim = binary("ltrim($1, $2)", strings.TrimLeft)
	RTrim = binary("rtrim($1, $2)", strings.TrimRight)
	Trim  = binary("trim($1, $2)", strings.Trim)

	// LPad fills text to a length with one character, or cuts it on the right to that length.
	LPad = ternary("lpad($1, CAST($2 AS INTEGER), $3)", func(s string, n int64, fill string) string {
		return repeat(fill, n-length(s)) + left(s, n)
	})
	rPad = ternary("rpad($1, CAST($2 AS INTEGER), $3)", func(s string, n int64, fill string) string {
		return left(s, n) + repeat(fill, n-length(s))
	})

	Left   = binary(both("left($1, $2)", "substr($1, 1, $2)"), left)
	Right  = binary(both("right($1, $2)", "substr($1, greatest(length($1) - $2 + 1, 1))"), func(s string, n int64) string { return from(s, length(s)-n+1) })
	Repeat = binary(both("repeat($1, $2)", "replace(rpad('', $2, ' '), ' ', $1)"), repeat)
	// Substr takes text, a position and a count; SubstrFrom takes all from the position on.
	Substr     = ternary("substr($1, $2, $3)", func(s string, at, n int64) string { return left(from(s, at), n) })
	SubstrFrom = binary("substr($1, $2)", from)

	HasPrefix = binary("starts_with($1, $2)", strings.HasPrefix)
	HasSuffix = binary(both("suffix($1, $2)", hasSuffixOnTrino), strings.HasSuffix)
	// Position is where the second argument first occurs in the first, or 0.
	Position = binary("strpos($1, $2)", position)
	// Replace swaps each occurrence of its second argument, unless that is empty, for its third.
	Replace = ternary(both("replace($1, $2, $3)", replaceTextOnTrino), replace)
	// Translate swaps each character of its second argument for the one at that place in its third, if any.
	Translate = ternary("translate($1, $2, $3)", translate)
)

// RPad is LPad on the right. Cutting a short filling to size is three times as quick as padding.
func RPad(s, n, fill plan.Expr) plan.Expr {
	const longestFilling = 256
	value, _ := ValueOf(n)
	switch length, known := value.(int64); {
	case known && length > 0 && length == numericTimeLength(s):
		return s
	case known && length <= longestFilling && IsConst(fill):
		return Left(Concat(s, Repeat(fill, n)), n)
	}
	return rPad(s, n, fill)
}

// Cut is Left for text that is seldom too long. Counting its bytes is much quicker than finding a character.
func Cut(s plan.Expr, length int) plan.Expr {
	return Once(s, func(s plan.Expr) plan.Expr { return If(Le(UTF8Length(s), Int(length)), s, Left(s, Int(length))) })
}

// TrimBlanks strips trailing blanks. Most text has none, and looking is much quicker than trimming.
func TrimBlanks(s plan.Expr) plan.Expr {
	blank := Text(" ")
	if !isCheap(s) {
		return RTrim(s, blank)
	}
	return If(HasSuffix(s, blank), RTrim(s, blank), s)
}

// Unpadded is TrimBlanks for text that is costly to compute.
func Unpadded(s plan.Expr) plan.Expr {
	if numericTimeLength(s) > 0 {
		return s
	}
	return Once(s, TrimBlanks)
}

// LeftBytes is Left for a byte string.
var LeftBytes = binary(both("array_slice($1, 1, $2)", "substr($1, 1, $2)"), func(b []byte, n int64) []byte { return b[:min(int(n), len(b))] })

// IsJSON tests whether text is a JSON value. DuckDB alone would let a last comma, NaN and Infinity pass.
var IsJSON = unary(both(`(json_valid($1) AND NOT `+
	`regexp_matches(regexp_replace($1, '"(?:[^"\\]|\\.)*"', '0', 'g'), '(?i),\s*[\]}]|nan|inf'))`,
	isJSONOnTrino),
	func(s string) bool { return json.Valid([]byte(s)) })

var concat = &plan.Op{SQL: "($1*)", Separator: " || ", Group: "%s", DuckDB: concatAtOnce, Eval: func(v []types.Value, _ types.Type) (types.Value, error) {
	var joined bytes.Buffer
	for _, part := range v {
		if text, ok := part.(string); ok {
			joined.WriteString(text)
		} else {
			joined.Write(part.([]byte))
		}
	}
	if _, ok := v[0].(string); ok {
		return joined.String(), nil
	}
	return append([]byte{}, joined.Bytes()...), nil
}}

// concatAtOnce copies each of many texts once, where each || would copy all that is before it. DuckDB's
// concat passes over nulls, and is not for byte strings, which a constant text rules out.
func concatAtOnce(args []plan.Expr) string {
	const fewest = 4
	var parts, names, values []string
	for i, arg := range args {
		part := "$" + strconv.Itoa(i+1)
		if value, _ := ValueOf(arg); types.KindOf(value) != types.VarChar {
			values, part = append(values, part), "part"+part[1:]
			names = append(names, part)
		}
		parts = append(parts, part)
	}
	if len(args) < fewest || len(names) == len(args) || names == nil {
		return ""
	}
	return fmt.Sprintf("invoke(lambda %s: CASE WHEN %s IS NOT NULL THEN concat(%s) END, %s)",
		strings.Join(names, ", "), strings.Join(names, " IS NOT NULL AND "), strings.Join(parts, ", "), strings.Join(values, ", "))
}

// Concat joins one or more texts, or byte strings. It is null if any is.
func Concat(parts ...plan.Expr) plan.Expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return Apply(concat, types.Type{}, parts...)
}

func upper(r rune) rune {
	if r == 'ß' { // DuckDB gives it a capital, and Go does not
		return 'ẞ'
	}
	return unicode.ToUpper(r)
}

func length(s string) int64 { return int64(utf8.RuneCountInString(s)) }

func repeat(s string, n int64) string { return strings.Repeat(s, int(max(0, n))) }

func left(s string, n int64) string {
	for offset := range s {
		if n--; n < 0 {
			return s[:offset]
		}
	}
	return s
}

func from(s string, at int64) string { return s[len(left(s, at-1)):] }

func position(s, part string) int64 {
	before, _, found := strings.Cut(s, part)
	if !found {
		return 0
	}
	return length(before) + 1
}

func replace(s, old, with string) string {
	if old == "" {
		return s
	}
	return strings.ReplaceAll(s, old, with)
}

func translate(s, old, with string) string {
	olds, withs := []rune(old), []rune(with)
	return strings.Map(func(r rune) rune {
		switch i := slices.Index(olds, r); {
		case i < 0:
			return r
		case i < len(withs):
			return withs[i]
		}
		return -1
	}, s)
}
