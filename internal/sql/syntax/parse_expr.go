package syntax

import (
	"strings"

	"terrarium/internal/sql/types"
)

// precedence orders the operators, from the loosest to the tightest.
type precedence int

const (
	orLevel precedence = iota + 1
	andLevel
	notLevel
	predicateLevel
	// conversionLevel makes x (type) apply to all the arithmetic and concatenation on its left.
	conversionLevel
	concatLevel
	addLevel
	multiplyLevel
	powerLevel
	signLevel
)

// level returns the precedence of the operator that comes next, or 0.
func (p *parser) level() precedence {
	switch p.key() {
	case "OR":
		return orLevel
	case "AND":
		return andLevel
	case "=", "<>", "<", "<=", ">", ">=", "IS", "NOT", "IN", "LIKE", "BETWEEN",
		"OVERLAPS", "CONTAINS", "MEETS", "PRECEDES", "SUCCEEDS", "IMMEDIATELY", "EQUALS":
		return predicateLevel
	case "(":
		if p.atConversion() {
			return conversionLevel
		}
	case "AT":
		return conversionLevel
	case "||", "P_INTERSECT", "LDIFF", "RDIFF":
		return concatLevel
	case "+", "-":
		return addLevel
	case "*", "/", "MOD":
		return multiplyLevel
	case "**":
		return powerLevel
	}
	return 0
}

func (p *parser) value() Expr { return p.mustBeValue(p.expr(conversionLevel)) }

func (p *parser) values() []Expr { return list(p, p.value) }

func (p *parser) condition() Expr { return p.mustBeCondition(p.expr(orLevel)) }

// optionalCondition reads a clause such as WHERE.
func (p *parser) optionalCondition(keyword string) Expr {
	if p.accept(keyword) {
		return p.condition()
	}
	return nil
}

// expr reads operators of at least the given precedence. What a parenthesis holds is known only at its end,
// so conditions and values are read alike, and each operator checks its operands.
func (p *parser) expr(lowest precedence) Expr {
	defer p.restore(p.descend())
	start := p.start()
	x := p.prefix(lowest)
	for level := p.level(); level >= lowest; level = p.level() {
		p.descend()
		switch {
		case level <= andLevel:
			x = p.logical(start, x, level)
		case level == predicateLevel:
			x = p.predicate(start, x)
		case p.at("AT"):
			x = p.atZone(start, x)
		case level == conversionLevel:
			x = p.postfixConversion(start, x)
		default:
			b := &Binary{Op: Op(p.key()), L: p.mustBeValue(x)}
			p.pos++
			b.R = p.mustBeValue(p.expr(level + 1))
			b.Span = p.from(start)
			x = p.qualified(start, b)
		}
	}
	return x
}

// qualified reads the interval qualifier that may follow a subtraction.
func (p *parser) qualified(start int, x Expr) Expr {
	if b, ok := x.(*Binary); ok && b.Op == Subtract && intervalField(p.key()) != 0 {
		return &Difference{L: b.L, R: b.R, Type: p.intervalQualifier(), Span: p.from(start)}
	}
	return x
}

func (p *parser) prefix(lowest precedence) Expr {
	start := p.start()
	switch {
	case lowest <= notLevel && p.accept("NOT"):
		return p.unary(start, Not, p.mustBeCondition(p.expr(notLevel)))
	case p.atSignedNumber():
		return p.number()
	case p.accept("-"):
		return p.unary(start, Negate, p.mustBeValue(p.expr(signLevel)))
	case p.accept("+"):
		return p.unary(start, Positive, p.mustBeValue(p.expr(signLevel)))
	}
	x := p.suffixes(start, p.primary())
	// An interval has no zone, so in t + INTERVAL '1' HOUR AT 2 the sum is what moves.
	if l, ok := x.(*Literal); p.key() == "AT" && (!ok || l.Kind != IntervalLiteral) {
		return p.atZone(start, x)
	}
	return x
}

func (p *parser) unary(start int, op Op, x Expr) Expr {
	return &Unary{Span: p.from(start), Op: op, X: x}
}

func (p *parser) logical(start int, first Expr, level precedence) Expr {
	op := p.key()
	terms := append(make([]Expr, 0, 4), p.mustBeCondition(first))
	for p.accept(op) {
		terms = append(terms, p.mustBeCondition(p.expr(level+1)))
	}
	return &Logical{Span: p.from(start), Op: Op(op), Terms: terms}
}

// atZone reads x AT zone. CURRENT_DATE AT zone is the date that it is there now.
func (p *parser) atZone(start int, x Expr) Expr {
	if call, ok := x.(*Call); ok && (call.Name == "CURRENT_DATE" || call.Name == "DATE") {
		now := p.zoneCall(start, &Call{Span: call.Span, Name: "CURRENT_TIMESTAMP"})
		return &Convert{Span: p.from(start), X: now, Attributes: Attributes{Type: types.Of(types.Date), At: true}}
	}
	return p.zoneCall(start, x)
}

func (p *parser) zoneCall(start int, x Expr) Expr {
	p.expect("AT")
	args := []Expr{p.mustBeValue(x)}
	if p.at("SOURCE") {
		panic(p.notSupported("AT SOURCE"))
	}
	if !p.accept("LOCAL") {
		p.accept("TIME ZONE")
		args = append(args, p.mustBeValue(p.expr(signLevel)))
	}
	return &Call{Span: p.from(start), Name: "AT", Args: args}
}

func isCondition(x Expr) bool {
	switch x := x.(type) {
	case *Logical, *Between, *Quantified, *Exists:
		return true
	case *Unary:
		return x.Op != Negate && x.Op != Positive
	case *Binary:
		switch x.Op {
		case Add, Subtract, Multiply, Divide, Mod, Power, Concat, PeriodIntersect, LeftDiff, RightDiff:
			return false
		}
		return true
	}
	return false
}

func (p *parser) mustBeCondition(x Expr) Expr {
	if !isCondition(x) {
		panic(p.expected("a comparison operator"))
	}
	return x
}

func (p *parser) mustBeValue(x Expr) Expr {
	if _, ok := x.(*Row); ok {
		panic(syntaxError(x.Place().Start, "A list of values is not allowed in place of one value"))
	}
	return p.mustBeValueOrRow(x)
}

func (p *parser) mustBeValueOrRow(x Expr) Expr {
	if isCondition(x) {
		panic(syntaxError(x.Place().Start, "A condition is not allowed in place of a value"))
	}
	return x
}

func (p *parser) valueOrRow() Expr { return p.mustBeValueOrRow(p.expr(conversionLevel)) }

// suffixes reads the JSON steps and method calls that follow x.
func (p *parser) suffixes(start int, x Expr) Expr {
	for p.key() == "." || p.key() == "[" {
		p.descend()
		x = p.mustBeValue(x)
		if p.atMethod() {
			p.expect(".")
			call := p.call(start, "")
			call.Method, call.Args = true, append([]Expr{x}, call.Args...)
			x = call
			continue
		}
		var steps strings.Builder
		for p.at(".", "[") && !p.atMethod() {
			p.pathStep(&steps)
		}
		x = &Path{Span: p.from(start), X: x, Steps: steps.String()}
	}
	return x
}

func (p *parser) atMethod() bool {
	return p.key() == "." && p.peek(1).Kind == WordToken && p.peek(2).Key == "(" && !p.isConversion(2)
}

func (p *parser) pathStep(steps *strings.Builder) {
	if p.accept("[") {
		steps.WriteString("[")
		for p.kind() == NumberToken || p.at("*", ",", ":", "-") || p.isName(0) {
			steps.WriteString(p.pathToken())
		}
		steps.WriteString(p.expect("]"))
		return
	}
	steps.WriteString(p.expect("."))
	steps.WriteString(p.acceptAny("."))
	switch {
	case p.at("*") || p.kind() == WordToken || p.kind() == QuotedToken:
		steps.WriteString(p.pathToken())
	case !p.at("["):
		panic(p.expected(aName))
	}
}

// pathToken consumes a token, and spells it as JSONPath does.
func (p *parser) pathToken() string {
	if p.kind() == QuotedToken {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(p.anyName()) + `"`
	}
	return p.take()
}
