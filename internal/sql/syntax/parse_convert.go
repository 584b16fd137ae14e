package syntax

import (
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

func (p *parser) typeAndAttributes() Attributes {
	start := p.start()
	a := Attributes{Type: p.dataType()}
	for p.attribute(&a) {
		continue
	}
	a.settle(start)
	return a
}

// attribute reads one phrase into a, if one comes next.
func (p *parser) attribute(a *Attributes) bool {
	switch {
	case p.accept("FORMAT"):
		a.Format = p.quoted()
	case p.accept("TITLE"):
		a.Title = new(p.quoted())
	case p.accept("NAMED"):
		a.Named = p.name()
	case p.accept("UPPERCASE"):
		a.Uppercase = true
	case p.accept("CASESPECIFIC"):
		a.CaseSpecific = new(true)
	case p.accept("NOT CASESPECIFIC"):
		a.CaseSpecific = new(false)
	case p.accept("CHAR SET"):
		if p.at("KANJI1", "KANJISJIS") {
			panic(p.notSupported("The character set " + p.key()))
		}
		if a.Charset = p.expect("LATIN", "UNICODE", "GRAPHIC"); a.Charset == "GRAPHIC" {
			a.Charset = "UNICODE"
		}
	default:
		return false
	}
	return true
}

// settle completes the type once all its attributes are known, and checks its length.
func (a *Attributes) settle(offset int) {
	t := &a.Type
	limit, sized := maxLengths[t.Kind]
	if !sized {
		return
	}
	switch t.Kind {
	case types.Char, types.VarChar, types.CLOB:
		t.CaseSpecific = a.CaseSpecific != nil && *a.CaseSpecific
		fallthrough
	case types.JSON:
		if t.Unicode = t.Unicode || a.Charset == "UNICODE"; t.Unicode {
			a.Charset, limit = "UNICODE", limit/2
		}
	case types.XML:
		t.Unicode = true
	}
	if t.Length == 0 {
		t.Length = limit
	}
	if t.Length > limit {
		panic(sqlerr.LengthOutOfRange.New().At(offset))
	}
}

func (p *parser) cast() Expr {
	start := p.start()
	c := &Convert{Form: Cast}
	if p.expect("CAST (", "TRYCAST (") == "TRYCAST (" {
		c.Form = TryCast
	}
	c.X = p.value()
	p.expect("AS")
	if !p.attribute(&c.Attributes) {
		c.Type = p.dataType()
	}
	for p.conversionPhrase(c) {
		continue
	}
	p.expect(")")
	c.settle(start)
	c.Span = p.from(start)
	return c
}

// conversionPhrase reads a type, an attribute or a time zone, if one comes next.
func (p *parser) conversionPhrase(c *Convert) bool {
	switch {
	case c.Type.Kind == "" && p.atType():
		c.Type = p.dataType()
	case p.at("AT"):
		p.descend()
		c.X, c.At = p.zoneCall(c.X.Place().Start, c.X), true
	case p.accept("STORAGE FORMAT"):
		p.expect("BSON", "UBJSON") // which hold Unicode, and which we keep as text
		c.Charset = "UNICODE"
	default:
		return p.attribute(&c.Attributes)
	}
	return true
}

func (p *parser) postfixConversion(start int, x Expr) Expr {
	c := &Convert{Form: Postfix, X: p.mustBeValue(x)}
	p.expect("(")
	for more := true; more; more = p.accept(",") || !p.at(")") {
		if !p.conversionPhrase(c) {
			panic(p.unexpected())
		}
	}
	p.expect(")")
	c.settle(start)
	c.Span = p.from(start)
	return c
}

func (p *parser) atConversion() bool { return p.isConversion(0) }

// isConversion reports whether the parenthesis n places ahead holds a type or attributes, and not values.
// Several of their words can start a value too, as in (DATE - 1) or (FORMAT(x)).
func (p *parser) isConversion(n int) bool {
	next := p.peek(n + 2)
	switch key := p.peek(n + 1).Key; key {
	case "FORMAT", "TITLE", "NAMED":
		return next.Key != "("
	case "CASESPECIFIC", "UPPERCASE":
		return true
	case "NOT":
		return next.Key == "CASESPECIFIC"
	case "DATE", "TIME":
		if next.Key == "," {
			return p.peek(n+3).Key != "DATE" && p.peek(n+3).Key != "TIME" && p.isConversion(n+2)
		}
		return next.Key == ")" || next.Key == "WITH" || next.Key == "(" && p.peek(n+3).Kind == NumberToken ||
			next.Key == "FORMAT" || next.Key == "TITLE" || next.Key == "NAMED"
	case "TIMESTAMP":
		return next.Kind != StringToken
	case "INTERVAL":
		return intervalField(next.Key) != 0
	case "PERIOD":
		return next.Key == "(" && p.peek(n+3).Key != "PERIOD" && p.isConversion(n+2)
	case "CHAR", "BYTE":
		return next.Key != "(" || p.peek(n+3).Kind == NumberToken
	case "JSON":
		return next.Key == "(" && p.peek(n+3).Kind == NumberToken
	default:
		return p.peek(n+1).role != 0 && typeNames[key] != nil
	}
}
