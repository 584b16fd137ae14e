package expr

import (
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/picture"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

var blank = op.Text(" ")

// VarChar is the type of text that the session makes: Latin, and case-specific in ANSI mode.
func (r *Rules) VarChar(length int) types.Type {
	t := types.VarCharOf(length)
	t.CaseSpecific = r.ANSI
	return t
}

// Text is v as a string function sees it: a CHAR with its padding, and a number or a date in its
// FORMAT, leading blanks and all. The result is a VARCHAR, or a CLOB if v is a large object.
func (r *Rules) Text(v Value) Value {
	t := v.Type
	switch {
	case v.Untyped && !v.NotNull:
		return Const(nil, r.VarChar(0))
	case t.Is(types.VarChar, types.CLOB):
		return v
	case t.Kind == types.Char:
		t.Kind = types.VarChar
		text := derived(op.RPad(v.Expr, op.Int(t.Length), blank), t, v)
		text.Origin = v.Origin
		return text
	case t.Kind == types.XML: // which without markup is just its characters
		t.Kind = types.CLOB
		return derived(op.Let(v.Expr, func(xml plan.Expr) plan.Expr {
			return op.If(op.Eq(op.Position(xml, op.Text("<")), op.Int(0)), op.UnescapeXML(xml), xml)
		}), t, v)
	case t.IsString():
		t.Kind = types.CLOB
		return derived(v.Expr, t, v)
	case t.IsBytes():
		panic(sqlerr.ByteConversion.New())
	}
	return r.printed(v, picture.Print)
}

// Digits is Text for a number, without the blanks around it.
func (r *Rules) Digits(v Value) Value { return r.printed(v, picture.PrintTrimmed) }

// Concat is the || operator, over texts or over byte strings.
func (r *Rules) Concat(a, b Value) Value {
	t := types.Type{Kind: types.VarChar}
	if a.Type.IsBytes() || b.Type.IsBytes() {
		t.Kind = types.VarByte
		a, b = r.bytes(a), r.bytes(b)
	} else {
		a, b = r.Text(a), r.Text(b)
	}
	t = widest(t, a.Type, b.Type)
	t.Length = min(a.Type.Length+b.Type.Length, t.MaxLength())
	if min(a.Type.Length, b.Type.Length) < t.MaxLength() {
		return derived(op.Concat(a.Expr, b.Expr), t, a, b)
	}
	// The types no longer bound the value, which could double with each use.
	length := op.Length
	if t.IsBytes() {
		length = op.CountOctets
	}
	return derived(op.Let2(a.Expr, b.Expr, func(a, b plan.Expr) plan.Expr {
		return op.If(op.Gt(op.Add(length(a), length(b)), op.Int(t.Length)), op.Fail(sqlerr.LengthOutOfRange.New()), op.Concat(a, b))
	}), t, a, b)
}

func (r *Rules) bytes(v Value) Value {
	if v.Type.IsBytes() {
		return v
	}
	return r.Convert(v, types.VarByteOf(0))
}

// widest extends a string type to the length, character set and case rule of others.
func widest(t types.Type, others ...types.Type) types.Type {
	for _, other := range others {
		t.Length = max(t.Length, other.Length)
		t.Unicode = t.Unicode || other.Unicode
		t.CaseSpecific = t.CaseSpecific || other.CaseSpecific
		if other.IsLOB() {
			t.Kind = other.Kind
		}
	}
	return t
}

// Upper is text in capitals, within its own character set.
func Upper(v Value) plan.Expr {
	return op.Let(op.Upper(v.Expr), func(upper plan.Expr) plan.Expr {
		if v.Type.Unicode {
			return op.Replace(upper, op.Text("ẞ"), op.Text("ß"))
		}
		return op.If(isASCII(upper), upper, op.Translate(upper, op.Text("ẞΜƑ"), op.Text("ßµƒ")))
	})
}

// NotLatin is a pattern for a character that LATIN lacks. It has those of ISO 8859-1 and Windows 1252.
const NotLatin = `[^\x{0}-\x{FF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]`

// Untranslatable tests whether text holds a character that LATIN lacks.
func Untranslatable(text plan.Expr) plan.Expr {
	return op.Let(text, func(text plan.Expr) plan.Expr {
		return op.If(isASCII(text), op.False, op.Matches(text, NotLatin))
	})
}

func isASCII(text plan.Expr) plan.Expr { return op.Eq(op.UTF8Length(text), op.Length(text)) }

func (c converter) toString(v Value, to types.Type) plan.Expr {
	switch {
	case to.Is(types.JSON, types.XML):
		return c.toDocument(v, to)
	case v.Type.Kind == types.Char && to.Kind == types.Char:
		if v.Type.Length <= to.Length {
			return c.translate(v.Expr, v.Type, to)
		}
	case c.style == explicit && v.Type.IsNumeric():
		v = c.Digits(v)
	default:
		v = c.Text(v)
	}
	text := c.translate(c.shorten(v, to.Length), v.Type, to)
	if to.Kind == types.Char {
		return op.Unpadded(text)
	}
	return text
}

func (c converter) shorten(v Value, length int) plan.Expr {
	limit := op.Int(length)
	switch {
	case v.Type.Length <= length && v.Type.Length < v.Type.MaxLength(): // || may pass the greatest length
		return v.Expr
	case c.cutsSilently():
		return op.Cut(v.Expr, length)
	}
	return c.announce(op.Let(v.Expr, func(text plan.Expr) plan.Expr {
		cut := op.Left(text, limit)
		return op.Case([]plan.When{
			{If: op.Le(op.UTF8Length(text), limit), Then: text},
			{If: op.Gt(op.Length(op.RTrim(text, blank)), limit), Then: c.tooLong(cut)},
		}, cut)
	}))
}

func (c converter) translate(text plan.Expr, from, to types.Type) plan.Expr {
	if to.Unicode || !from.Unicode {
		return text
	}
	return op.Let(text, func(text plan.Expr) plan.Expr {
		return op.If(Untranslatable(text), c.fail(sqlerr.Untranslatable.New()), text)
	})
}

// toDocument makes JSON or XML of text, which is never cut.
func (c converter) toDocument(v Value, to types.Type) plan.Expr {
	if !v.Type.IsText() && v.Type.Kind != to.Kind {
		panic(sqlerr.NotSupported.New("Converting " + string(v.Type.Kind) + " to " + string(to.Kind)))
	}
	return op.Let(c.translate(v.Expr, v.Type, to), func(text plan.Expr) plan.Expr {
		var faults []plan.When
		if v.Type.Length > to.Length {
			tooLong := invalidDocument(to, "the text is longer than "+to.String())
			faults = append(faults, plan.When{If: op.Gt(op.Length(text), op.Int(to.Length)), Then: c.fail(tooLong)})
		}
		if v.Type.IsText() {
			faults = append(faults, plan.When{If: op.Not(isDocument(text, to)), Then: c.fail(c.malformed(v, to))})
		}
		return op.Case(faults, text)
	})
}

// isDocument tests for well-formed XML, or for JSON that is an object, an array or empty.
func isDocument(text plan.Expr, t types.Type) plan.Expr {
	if t.Kind == types.XML {
		return op.IsXMLDocument(text)
	}
	return op.Or(op.Eq(text, op.Text("")), op.And(op.Matches(text, `^\s*[\[{]`), op.IsJSON(text)))
}

func invalidDocument(t types.Type, why string) *sqlerr.Error {
	if t.Kind == types.XML {
		return sqlerr.InvalidXML(why)
	}
	return sqlerr.InvalidJSON.New(why)
}

// resizeBytes cuts a byte string, and fills a BYTE with zeros.
func (c converter) resizeBytes(v Value, to types.Type) plan.Expr {
	bytes, limit := v.Expr, op.Int(to.Length)
	if v.Type.Length > to.Length {
		bytes = c.announce(op.Let(bytes, func(bytes plan.Expr) plan.Expr {
			cut := op.LeftBytes(bytes, limit)
			return op.If(op.Ne(bytesKey(bytes), bytesKey(cut)), c.tooLong(cut), cut)
		}))
	}
	if to.Kind == types.Byte {
		return op.LeftBytes(op.Concat(bytes, op.Const(make([]byte, to.Length), to)), limit)
	}
	return bytes
}
