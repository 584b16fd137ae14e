package picture

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

const (
	monthNames   = `(?i:January|February|March|April|May|June|July|August|September|October|November|December)`
	weekdayNames = `(?i:Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday)`
	hourPattern  = `(?:[01]\d|2[0-3])`
)

var slots = map[types.Element]slot{
	types.FullYear:         {year, `\d{4}`, 4},
	types.ShortYear:        {yearOfCentury, `\d\d`, 2},
	types.MonthNumber:      {month, `\d\d`, 2},
	types.MonthName:        {monthName, monthNames, 0},
	types.ShortMonthName:   {monthName, `(?i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`, 3},
	types.DayOfMonth:       {day, `\d\d`, 2},
	types.DayOfYear:        {dayOfYear, `\d{3}`, 3},
	types.WeekdayName:      {ignored, weekdayNames, 0},
	types.ShortWeekdayName: {ignored, `(?i:Sun|Mon|Tue|Wed|Thu|Fri|Sat)`, 3},
	types.HourOf24:         {hour, hourPattern, 2},
	types.HourOf12:         {hourOf12, `0[1-9]|1[0-2]`, 2},
	types.MinuteOfHour:     {minute, `[0-5]\d`, 2},
	types.SecondOfMinute:   {second, `[0-5]\d`, 2},
	types.Meridiem:         {meridiem, `(?i:[AP]M)`, 2},
	types.Zone:             {zone, `(?: ?[-+](?:0?\d|1[0-4]):[0-5]\d)?`, 0},
}

func fractionPattern(separator string, digits int) string {
	return fmt.Sprintf(`(?:%s\d{0,%d})?`, regexp.QuoteMeta(separator), digits)
}

// isoPattern matches the text of a literal of type t up to its zone, which an engine's cast reads.
func isoPattern(t types.Type) string {
	var halves []string
	if t.HasDate() {
		halves = append(halves, `(?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])-\d\d-\d\d`)
	}
	if t.HasClock() {
		halves = append(halves, hourPattern+`:[0-5]\d:[0-5]\d`)
	}
	if t.Scale == 0 {
		return strings.Join(halves, "[ T]")
	}
	return strings.Join(halves, "[ T]") + fmt.Sprintf(`(?:\.\d{1,%d})?`, t.Scale)
}

func readTime(text plan.Expr, t types.Type, format string, session Session) plan.Expr {
	f := parse(format, t)
	if f.Numeric != nil {
		return integerAsDate(read(text, types.Of(types.Integer), format, session))
	}
	r := reader{target: t, slots: slotsOf(f.Parts, t), sessionOffset: session.Offset, year: 1900, month: 1}
	if !r.has(yearOfCentury) {
		r.year = session.Today.Time().Year()
	}
	isoParts := parse(t.DefaultFormat(true), t).Parts
	isISO := sameParts(f.Parts, isoParts)
	if t.Kind == types.Date {
		loosen(r.slots, f.Parts)
		isISO = isISO || sameParts(f.Parts, parse("", t).Parts)
	} else if isISO {
		r.slots = []slot{{iso, isoPattern(t), 0}, slots[types.Zone]}
	}
	parts, general := f.Parts, r.read
	if isISO {
		parts, general = isoParts, func(text plan.Expr) plan.Expr { return r.isoOr(text, r.read) }
	}
	layout := layoutOf(parts, t)
	if layout == "" || t.IsZoned() {
		return general(text)
	}
	return op.Once(text, func(text plan.Expr) plan.Expr {
		return failing(op.ScanTime(text, t, layout), func() plan.Expr { return general(text) })
	})
}

var marks = map[types.Element]string{
	types.FullYear: "YYYY", types.MonthNumber: "MM", types.DayOfMonth: "DD",
	types.HourOf24: "hh", types.MinuteOfHour: "mm", types.SecondOfMinute: "ss",
}

// layoutOf is a format for op.ScanTime. It is empty unless that has each field once, and the whole of any date.
func layoutOf(parts []types.Part, t types.Type) (layout string) {
	for i, part := range parts {
		switch mark, known := marks[part.Element]; {
		case known && !strings.Contains(layout, mark):
			layout += mark
		case part.Element == types.Literal && strings.Trim(part.Text, "-/.,: ") == "":
			layout += part.Text
		case part.Element == types.SecondFraction && i == len(parts)-1 && part.Text == ".":
			if digits := min(part.Digits, t.Scale); digits > 0 {
				layout += "." + strings.Repeat("f", digits)
			}
		default:
			return ""
		}
	}
	for _, mark := range []string{"Y", "M", "D"} {
		if strings.Contains(layout, mark) != t.HasDate() {
			return ""
		}
	}
	return layout
}

// loosen lets a date's text have any separators and, where they mark it off, a full year for YY.
func loosen(slots []slot, parts []types.Part) {
	separates := func(i int) bool {
		return i < 0 || i == len(parts) || parts[i].Element == types.Literal && !strings.ContainsFunc(parts[i].Text, unicode.IsLetter)
	}
	for i, part := range parts {
		switch {
		case separates(i):
			slots[i] = slot{ignored, fmt.Sprintf(`[-/.,: ]{%d}`, len(part.Text)) + "|" + regexp.QuoteMeta(part.Text), len(part.Text)}
		case part.Element == types.ShortYear && separates(i-1) && separates(i+1):
			slots[i] = slot{yearOfCentury, `\d{4}|\d\d`, 0}
		}
	}
}

// sameParts reports whether two formats differ at most in having a zone or a fraction of no digits.
func sameParts(a, b []types.Part) bool {
	optional := func(p types.Part) bool { return p.Element == types.Zone || p.Width() == 0 }
	return slices.Equal(slices.DeleteFunc(slices.Clone(a), optional), slices.DeleteFunc(slices.Clone(b), optional))
}

func slotsOf(parts []types.Part, t types.Type) []slot {
	result := make([]slot, len(parts))
	for i, part := range parts {
		switch part.Element {
		case types.Literal:
			result[i] = slot{ignored, "(?i:" + regexp.QuoteMeta(part.Text) + ")", len(part.Text)}
		case types.SecondFraction:
			result[i] = slot{fraction, fractionPattern(part.Text, min(part.Digits, t.Scale)), 0}
		default:
			result[i] = slots[part.Element]
		}
	}
	return result
}

func integerAsDate(n plan.Expr) plan.Expr {
	digits := op.Cast(op.Add(op.Cast(n, bigInt), op.Int(1_1900_00_00)), textType)
	return readTime(op.Extract(digits, `^1(\d{8})$`, 1), date, "YYYYMMDD", Session{})
}

func readPeriod(text plan.Expr, t types.Type, format string, session Session) plan.Expr {
	pattern := `^ *\(? *'?([^',]*)'? *, *'?([^',)]*)'? *\)? *$`
	if strings.Contains(format, ",") {
		pattern = `^ *\( *'(.*)' *, *'(.*)' *\) *$`
	}
	return op.Once(text, func(text plan.Expr) plan.Expr {
		bound := func(group int) plan.Expr {
			return op.Once(op.Extract(text, pattern, group), func(text plan.Expr) plan.Expr {
				return readTime(text, t.Bound(), format, session)
			})
		}
		return op.Once(op.Pair(bound(1), bound(2)), func(period plan.Expr) plan.Expr {
			begin, end := op.First(period), op.Second(period)
			if t.Bound().IsZoned() {
				begin, end = op.First(begin), op.First(end)
			}
			return op.If(op.Lt(begin, end), period, nil)
		})
	})
}
