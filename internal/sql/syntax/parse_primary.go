package syntax

import (
	"slices"
	"strings"
)

func (p *parser) primary() Expr {
	if literal := p.literal(); literal != nil {
		return literal
	}
	start := p.start()
	switch p.key() {
	case "(":
		return p.parenthesized()
	case ":", "?":
		return p.param()
	case "{":
		return p.valueEscape()
	case "CASE":
		return p.caseExpr()
	case "CAST", "TRYCAST":
		return p.cast()
	case "RANGE_N":
		return p.rangeN()
	case "CASE_N":
		return p.caseN()
	case "NEW":
		return p.constructor()
	case "INTERVAL":
		return p.periodLength()
	case "ROWID":
		return &Column{Parts: []string{p.take()}, Span: p.from(start)}
	case "EXISTS":
		p.pos++
		return &Exists{Query: p.subquery(), Span: p.from(start)}
	case "DEFAULT":
		if p.peek(1).Key != "(" {
			p.pos++
			return &Default{p.from(start)}
		}
	}
	switch role := p.peek(0).role; {
	case role == niladic:
		return p.niladic()
	case role == function && p.peek(1).Key == "(":
		return p.functionForm(start, "")
	case role == 0 && (p.kind() == WordToken || p.kind() == QuotedToken):
		return p.columnOrCall()
	}
	panic(p.unexpected())
}

func (p *parser) parenthesized() Expr {
	start := p.start()
	if p.atQuery() {
		return &Subquery{Query: p.subquery(), Span: p.from(start)}
	}
	p.expect("(")
	x := p.expr(orLevel)
	if p.accept(",") {
		items := append([]Expr{p.mustBeValue(x)}, p.values()...)
		p.expect(")")
		return &Row{Span: p.from(start), Items: items}
	}
	if call, ok := x.(*Call); ok && p.accept("RETURNS") {
		if p.at("STYLE") {
			panic(p.notSupported("RETURNS STYLE"))
		}
		call.Returns = p.typeAndAttributes().Type
	}
	p.expect(")")
	return p.qualified(start, x)
}

// periodLength reads INTERVAL(p) qualifier.
func (p *parser) periodLength() Expr {
	start := p.start()
	p.expect("INTERVAL")
	period := enclosed(p, p.value)
	bound := func(name string) Expr { return &Call{Span: period.Place(), Name: name, Args: []Expr{period}} }
	return &Difference{L: bound("END"), R: bound("BEGIN"), Type: p.intervalQualifier(), Span: p.from(start)}
}

func (p *parser) param() Expr {
	start := p.start()
	if p.accept("?") {
		if p.escape != nil {
			return p.escape.args[p.unsigned()-1]
		}
		p.markers++
		return &Param{Span: p.from(start), Index: p.markers}
	}
	p.expect(":")
	name := p.anyName()
	if p.procedure != nil && p.procedure.isRow(name) && p.accept(".") {
		name += "." + p.anyName()
	}
	return &Param{Span: p.from(start), Name: name}
}

func (p *parser) niladic() Expr {
	start := p.start()
	call := &Call{Name: p.word()}
	if strings.HasPrefix(call.Name, "CURRENT_TIME") && p.at("(") && p.peek(1).Kind == NumberToken {
		call.Args = []Expr{enclosed(p, p.number)}
	} else if strings.HasPrefix(call.Name, "CURRENT_TIME") || call.Name == "CURRENT_DATE" {
		p.accept("( )")
	}
	call.Span = p.from(start)
	return call
}

// columnOrCall reads what starts with a name. Only its contents tell f (x) from the conversion c (INTEGER).
func (p *parser) columnOrCall() Expr {
	start := p.start()
	if p.isCall(0) {
		return p.functionForm(start, "")
	}
	first := p.anyName()
	if p.key() == "." && p.isCall(1) && !slices.Contains(methods, p.peek(1).Key) {
		p.pos++
		return p.functionForm(start, first)
	}
	// The parts share the column's allocation, as most names have only one or two.
	c := new(struct {
		Column
		parts [2]string
	})
	c.Parts = append(c.parts[:0], first)
	for p.key() == "." && !p.atMethod() && (p.peek(1).Kind == WordToken || p.peek(1).Kind == QuotedToken) {
		p.pos++
		c.Parts = append(c.Parts, p.anyName())
	}
	c.Span = p.from(start)
	return &c.Column
}

// isCall reports whether a function's name and its parenthesis are n places ahead.
func (p *parser) isCall(n int) bool {
	name := p.peek(n)
	if p.peek(n+1).Key != "(" || name.Kind != WordToken && name.Kind != QuotedToken {
		return false
	}
	return !p.isConversion(n+1) || takesDate(name.Key) && p.match(n+1, "( DATE )")+p.match(n+1, "( TIME )") > 0
}

// takesDate reports whether name(DATE) is a function of today's date, and not a column converted to a date.
func takesDate(name string) bool {
	_, unit, _ := strings.Cut(name, "_OF_")
	return strings.HasPrefix(name, "TD_") ||
		slices.Contains([]string{"WEEK", "MONTH", "QUARTER", "YEAR", "CALENDAR"}, unit) ||
		slices.Contains([]string{"LAST_DAY", "TRUNC", "ROUND", "TO_CHAR", "TYPE", "PERIOD", "WEEK"}, name)
}

// methods tells doc.method(x) from database.function(x). After any longer name, a call is a method.
var methods = strings.Fields(`JSONEXTRACT JSONEXTRACTVALUE JSONEXTRACTLARGEVALUE EXISTVALUE KEYCOUNT METADATA
	STORAGESIZE COMBINE ASBSON ASJSONTEXT XMLEXTRACT EXISTSNODE ISDOCUMENT ISCONTENT ISSCHEMAVALID ISSCHEMAVALIDATED
	CREATESCHEMABASEDXML CREATENONSCHEMABASEDXML TRANSFORM`)

func (p *parser) caseExpr() Expr {
	start := p.start()
	p.expect("CASE")
	c := &Case{}
	test := p.condition
	if !p.at("WHEN") {
		c.Operand, test = p.value(), p.value
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		when := When{Test: test()}
		p.expect("THEN")
		when.Then = p.value()
		c.Whens = append(c.Whens, when)
	}
	if p.accept("ELSE") {
		c.Else = p.value()
	}
	p.expect("END")
	c.Span = p.from(start)
	return c
}

func (p *parser) rangeN() Expr {
	start := p.start()
	p.expect("RANGE_N (")
	r := &RangeN{X: p.value()}
	r.Ranges, r.Leftovers = p.ranges()
	p.expect(")")
	r.Span = p.from(start)
	return r
}

func (p *parser) ranges() ([]Range, Leftovers) {
	p.expect("BETWEEN")
	var ranges []Range
	for more := true; more; more = p.acceptPartitionComma() {
		r := Range{Low: p.rangeEnd()}
		if p.accept("AND") {
			r.High = p.rangeEnd()
		}
		if p.accept("EACH") {
			r.Each = p.value()
		}
		ranges = append(ranges, r)
	}
	return ranges, p.leftovers("RANGE")
}

func (p *parser) rangeEnd() Expr {
	if start := p.start(); p.accept("*") {
		return &Star{Span: p.from(start)}
	}
	return p.value()
}

func (p *parser) caseN() Expr {
	start := p.start()
	p.expect("CASE_N (")
	c := &CaseN{}
	for more := true; more; more = p.acceptPartitionComma() {
		c.Conditions = append(c.Conditions, p.condition())
	}
	c.Leftovers = p.leftovers("CASE")
	p.expect(")")
	c.Span = p.from(start)
	return c
}

// acceptPartitionComma consumes a comma that leads to another range or condition.
func (p *parser) acceptPartitionComma() bool {
	return !p.at(", NO", ", UNKNOWN", ", ADD", ", DROP") && p.accept(",")
}

func (p *parser) leftovers(noun string) Leftovers {
	var l Leftovers
	if p.accept(", NO") {
		p.expect(noun)
		l.NoMatchOrUnknown = p.accept("OR UNKNOWN")
		l.NoMatch = !l.NoMatchOrUnknown
	}
	l.Unknown = !l.NoMatchOrUnknown && p.accept(", UNKNOWN")
	return l
}
