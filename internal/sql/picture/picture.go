// Package picture converts between values and text by a constant FORMAT phrase, or by a picture of
// TO_CHAR and its kin. It lowers each to plain expressions, so the engine does the rows.
//
// Its functions panic with a *sqlerr.Error for a format that is invalid, as the binder expects.
package picture

import (
	"cmp"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

var (
	textType = types.Of(types.VarChar)
	bigInt   = types.Of(types.BigInt)
	float    = types.Of(types.Float)
	number   = types.Of(types.Number)
	date     = types.Of(types.Date)

	epoch = op.Const(types.Days(0), date)
	blank = op.Text(" ")
	empty = op.Text("")
	point = op.Text(".")
)

// Session supplies what a text or a type leaves out.
type Session struct {
	// Offset is that of its time zone from UTC, in minutes.
	Offset int
	Today  types.Days
}

// Print converts e to text by a FORMAT phrase, exactly as types.Format.Append does: a number or an
// interval keeps its leading blanks. An empty phrase is the type's default.
func Print(e plan.Expr, t types.Type, format string) plan.Expr {
	f := parse(format, t)
	switch value, _ := op.ValueOf(e); {
	case value != nil:
		return op.Text(string(f.Append(nil, value)))
	case t.IsNumeric() && f.Numeric == nil:
		return shortest(e, t)
	case isPlain(f):
		return padLeft(plainNumber(e, t), f.Width())
	case t.IsNumeric():
		return printNumber(e, t, cmp.Or(format, t.DefaultFormat(false)))
	case f.Numeric != nil:
		return printNumber(dateAsInteger(e), types.Of(types.Integer), format)
	case t.IsTemporal():
		return printTime(e, t, f.Parts)
	case t.Kind == types.Interval:
		return padLeft(printInterval(e, t), f.Width())
	case t.Kind == types.Period:
		return printPeriod(e, t, f.Parts)
	case t.IsBytes():
		return op.Left(op.Hex(e), op.Int(f.Width()))
	case f.Width() < t.Length:
		return op.Left(e, op.Int(f.Width()))
	}
	return e
}

// PrintTrimmed is Print without the blanks around a number or an interval.
func PrintTrimmed(e plan.Expr, t types.Type, format string) plan.Expr {
	switch f := parse(format, t); {
	case isPlain(f):
		return plainNumber(e, t)
	case f.Numeric != nil:
		return op.Trim(Print(e, t, format), blank)
	case t.Kind == types.Interval:
		return printInterval(e, t)
	}
	return Print(e, t, format)
}

// Read converts text to a number, date, time, timestamp, interval or period by a FORMAT phrase. It
// never fails: text that is no such value gives null.
func Read(text plan.Expr, t types.Type, format string, session Session) plan.Expr {
	return typed(read(text, t, format, session), t)
}

func read(text plan.Expr, t types.Type, format string, session Session) plan.Expr {
	switch {
	case t.IsNumeric():
		return readNumber(undecorated(text, t, format), t)
	case t.IsTemporal():
		return readTime(text, t, format, session)
	case t.Kind == types.Interval:
		return readInterval(text, t)
	case t.Kind == types.Period:
		return readPeriod(text, t, format, session)
	}
	panic(sqlerr.NotSupported.New("Converting text to " + string(t.Kind)))
}

// WellFormed tests whether text has the form of a number or of an interval of type t. Where it has
// and Read gives null, the value is too large for the type.
func WellFormed(text plan.Expr, t types.Type, format string) plan.Expr {
	if t.Kind == types.Interval {
		return op.Matches(text, intervalPattern(t, `\d+`))
	}
	return op.Matches(undecorated(text, t, format), numberPattern)
}

func parse(format string, t types.Type) *types.Format {
	f, err := types.ParseFormat(format, t)
	if err != nil {
		panic(sqlerr.From(err))
	}
	return f
}

// typed gives a constant, which may be a bare null, its type.
func typed(e plan.Expr, t types.Type) plan.Expr {
	if value, constant := op.ValueOf(e); constant {
		return op.Const(value, t)
	}
	return e
}

// orElse is op.If for a costly last branch, which it does not build where a constant needs none.
func orElse(condition, then plan.Expr, otherwise func() plan.Expr) plan.Expr {
	if value, _ := op.ValueOf(condition); value == true {
		return then
	}
	return op.If(condition, then, otherwise())
}

// failing is op.Coalesce for a costly second value, which it does not build where a constant needs none.
func failing(first plan.Expr, second func() plan.Expr) plan.Expr {
	if value, _ := op.ValueOf(first); value != nil {
		return first
	}
	return op.Coalesce(first, second())
}

// onlyIf is null unless a condition holds. It builds nothing for a constant that fails it.
func onlyIf(condition plan.Expr, then func() plan.Expr) plan.Expr {
	if value, constant := op.ValueOf(condition); constant && value != true {
		return op.Null
	}
	return op.If(condition, then(), nil)
}

// join is Concat without the parts that are known to be empty.
func join(parts ...plan.Expr) plan.Expr {
	var kept []plan.Expr
	for _, part := range parts {
		if value, _ := op.ValueOf(part); value != "" {
			kept = append(kept, part)
		}
	}
	if kept == nil {
		return empty
	}
	return op.Concat(kept...)
}

func padLeft(text plan.Expr, width int) plan.Expr { return op.LPad(text, op.Int(width), blank) }

func padZeros(digits plan.Expr, width int) plan.Expr {
	return op.LPad(digits, op.Int(width), op.Text("0"))
}

// digitsOf spells a whole number that is not negative in a given count of digits.
func digitsOf(n plan.Expr, width int) plan.Expr { return padZeros(op.Cast(n, textType), width) }

// numberOf reads digits, and gives null for none.
func numberOf(digits plan.Expr) plan.Expr { return op.TryCast(digits, bigInt) }

func isNegative(n plan.Expr) plan.Expr { return op.Lt(n, op.Int(0)) }

func affix(a types.Affix, negative plan.Expr) plan.Expr {
	if a.Negative == a.Positive {
		return op.Text(a.Positive)
	}
	return op.If(negative, op.Text(a.Negative), op.Text(a.Positive))
}

// minus is a sign that takes no room unless it is needed.
var minus = types.Affix{Negative: "-"}
