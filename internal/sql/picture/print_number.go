package picture

import (
	"reflect"
	"regexp"
	"strings"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// isPlain reports whether f is the default format of an integer or a DECIMAL.
func isPlain(f *types.Format) bool {
	t := f.Type
	return (t.IsInteger() || t.Kind == types.Decimal) && reflect.DeepEqual(f.Numeric, parse("", t).Numeric)
}

// plainNumber spells an exact number with all the digits of its scale, and no zero before them.
func plainNumber(e plan.Expr, t types.Type) plan.Expr {
	switch {
	case t.IsInteger():
		return op.Cast(e, textType)
	case t.Scale == 0:
		return join(exactText(e, t), point)
	}
	return op.Let(e, func(e plan.Expr) plan.Expr {
		text := exactText(e, t)
		return op.If(op.Lt(op.Abs(e), op.Int(1)), op.Replace(text, op.Text("0."), point), text)
	})
}

func exactText(e plan.Expr, t types.Type) plan.Expr { return op.Cast(op.Typed(e, t), textType) }

// shortest spells a number with no zero that it can do without.
func shortest(e plan.Expr, t types.Type) plan.Expr {
	if t.Kind == types.Float {
		return spellFloat(e, "", func(n plan.Expr) plan.Expr { return shortest(n, number) })
	}
	if t.Scale == 0 {
		return exactText(e, t)
	}
	return op.Let(e, func(e plan.Expr) plan.Expr {
		trimmed := op.RTrim(op.RTrim(plainNumber(e, t), op.Text("0")), point)
		return op.If(op.Eq(e, op.Int(0)), op.Text("0"), trimmed)
	})
}

// spellFloat spells a float by its shortest digits, so that 0.1 gains none. It leaves that to spell,
// as a NUMBER, unless the float is so large that it is whole: then it adds only the given fraction.
func spellFloat(e plan.Expr, fraction string, spell func(number plan.Expr) plan.Expr) plan.Expr {
	return op.Once(op.Cast(e, textType), func(text plan.Expr) plan.Expr {
		places := op.Add(numberOf(op.Extract(text, `e\+(\d+)`, 1)), op.Int(1))
		whole := join(op.Extract(text, `^-?`, 0), op.RPad(op.Remove(text, `e.*|\D`), places, op.Text("0")), op.Text(fraction))
		return op.If(op.Matches(text, `e\+`), whole, spell(op.Cast(text, number)))
	})
}

// style is how a dialect of formats fits a number to a layout.
type style struct {
	// round takes an exact number to a smaller scale.
	round func(e plan.Expr, scale int) plan.Expr
	// float spells a float at a scale. The point may be left out.
	float func(e plan.Expr, scale int) plan.Expr
	// overflow fills the text of a number that does not fit.
	overflow string
}

var teradataStyle = style{round: op.RoundEven, float: op.FixedText, overflow: "*"}

var printByPhrase = op.HostPrinter("format", func(phrase string) *types.Format { return parse(phrase, number) }, teradataStyle.print)

// printNumber prints in Go, which is several times as quick, unless the phrase depends on the type.
func printNumber(e plan.Expr, t types.Type, phrase string) plan.Expr {
	n := parse(phrase, t).Numeric
	if general, err := types.ParseFormat(phrase, number); err != nil || !reflect.DeepEqual(general.Numeric, n) {
		return teradataStyle.print(e, t, n)
	}
	return printByPhrase(e, t, phrase)
}

func (s style) print(e plan.Expr, t types.Type, n *types.Numeric) plan.Expr {
	if n.Exponent != nil {
		return s.printScientific(op.Cast(e, float), n)
	}
	return op.Once(s.unscaled(e, t, n.Scale()), func(signed plan.Expr) plan.Expr {
		return op.Once(op.LTrim(signed, op.Text("-0")), func(digits plan.Expr) plan.Expr {
			isZero := op.Eq(digits, empty)
			negative := op.And(op.HasPrefix(signed, op.Text("-")), op.Not(isZero))
			return op.Case([]plan.When{
				{If: op.Gt(op.UTF8Length(digits), op.Int(n.WholeDigits()+n.Scale())), Then: s.overflowed(n)},
				{If: op.And(op.Bool(n.BlankZero), isZero), Then: op.Text(strings.Repeat(" ", n.Width()))},
			}, layOut(n, digits, negative, empty))
		})
	})
}

// unscaled spells a number at a scale, with its sign and without its point.
func (s style) unscaled(e plan.Expr, t types.Type, scale int) plan.Expr {
	var text plan.Expr
	switch {
	case t.Kind == types.Float:
		text, t.Scale = s.float(e, scale), scale
	case t.Scale > scale:
		text, t.Scale = op.Cast(s.round(op.Typed(e, t), scale), textType), scale
	default:
		text = exactText(e, t)
	}
	if t.Scale > 0 {
		text = op.Replace(text, point, empty)
	}
	return join(text, op.Text(strings.Repeat("0", scale-t.Scale)))
}

func (s style) overflowed(n *types.Numeric) plan.Expr {
	return op.Text(strings.Repeat(s.overflow, n.Width()))
}

func (s style) printScientific(x plan.Expr, n *types.Numeric) plan.Expr {
	whole := n.WholeDigits()
	return op.Once(op.ScientificText(x, whole+n.Scale()-1), func(text plan.Expr) plan.Expr {
		isZero := op.Matches(text, `^-?0`)
		power := op.If(isZero, op.Int(0), op.Sub(numberOf(op.Extract(text, `e(.*)`, 1)), op.Int(whole-1)))
		return op.Once(power, func(power plan.Expr) plan.Expr {
			exponent := join(op.Text("E"), affix(n.Exponent.Sign, isNegative(power)), digitsOf(op.Abs(power), n.Exponent.Digits))
			tooLarge := op.Gt(op.Length(op.Cast(op.Abs(power), textType)), op.Int(n.Exponent.Digits))
			return op.If(tooLarge, s.overflowed(n), layOut(n, op.Remove(text, `e.*|\D`), op.Matches(text, `^-[1-9]`), exponent))
		})
	})
}

// layOut places the digits of a number that fits n.
func layOut(n *types.Numeric, digits, negative, exponent plan.Expr) plan.Expr {
	places := n.WholeDigits() + n.Scale()
	if digits = padZeros(digits, places); n.Overpunched {
		signs := affix(types.Affix{Positive: types.PositiveOverpunch, Negative: types.NegativeOverpunch}, negative)
		digits = join(op.Left(digits, op.Int(places-1)), op.Translate(op.Right(digits, op.Int(1)), op.Text("0123456789"), signs))
	}
	optional := n.Whole[:len(n.Blank())]
	forced := n.Whole[len(optional):] + n.Point + n.Fraction
	head := affix(n.Floating, negative)
	if optional != "" {
		significant := op.LTrim(fill(optional, digits, 0), op.Text("0"+strings.ReplaceAll(optional, "Z", "")))
		head = overlay(join(head, significant), strings.Repeat(" ", n.Floating.Width())+n.Blank())
	}
	return join(affix(n.Prefix, negative), head, fill(forced, digits, strings.Count(optional, "Z")), exponent, affix(n.Suffix, negative))
}

var maskRuns = regexp.MustCompile(`[9Z]+|[^9Z]+`)

// fill puts digits in a mask's places, skipping some first.
func fill(mask string, digits plan.Expr, skip int) plan.Expr {
	var pieces []plan.Expr
	for _, run := range maskRuns.FindAllString(mask, -1) {
		piece := op.Text(run)
		if strings.ContainsAny(run, "9Z") {
			piece = op.Substr(digits, op.Int(skip+1), op.Int(len(run)))
			skip += len(run)
		}
		pieces = append(pieces, piece)
	}
	return join(pieces...)
}

// overlay writes text over the right end of a background.
func overlay(text plan.Expr, background string) plan.Expr {
	if strings.TrimSpace(background) == "" {
		return padLeft(text, len(background))
	}
	return op.Once(text, func(text plan.Expr) plan.Expr {
		return join(op.Left(op.Text(background), op.Sub(op.Int(len(background)), op.Length(text))), text)
	})
}

func dateAsInteger(date plan.Expr) plan.Expr {
	return op.Sub(numberOf(op.TimeText(date, "%Y%m%d")), op.Int(1900_00_00))
}
