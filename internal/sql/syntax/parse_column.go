package syntax

import (
	"slices"
	"strconv"
	"strings"

	"terrarium/internal/sql/types"
)

// column reads a column of a table, whose type may be absent, and appends the constraints written on it.
func (p *parser) column(constraints *[]Constraint) ColumnDef {
	start := p.start()
	c := ColumnDef{Name: p.name()}
	if p.isName(0) && !p.at("AUTO", "INLINE", "STORAGE") {
		c.Type = p.dataType()
	}
	p.columnAttributes(&c, constraints)
	c.Span = p.from(start)
	return c
}

// parameter reads a name with a type and attributes.
func (p *parser) parameter() ColumnDef {
	start := p.start()
	c := ColumnDef{Name: p.name()}
	p.declaration(&c)
	c.Span = p.from(start)
	return c
}

func (p *parser) declaration(c *ColumnDef) {
	c.Type = p.dataType()
	p.columnAttributes(c, nil)
}

// columnAttributes reads the phrases of a declaration, in any order. Constraints is nil where none are allowed.
func (p *parser) columnAttributes(c *ColumnDef, constraints *[]Constraint) {
	start := p.start()
	for more := true; more && p.key() != "," && p.key() != ")"; {
		switch {
		case c.Type.Kind == "" && p.atType():
			c.Type = p.dataType()
		case p.attribute(&c.Attributes):
		case p.accept("NOT NULL"):
			c.NotNull = true
		case p.accept("NULL"):
			c.Nullable = true
		case p.accept("DEFAULT"):
			c.Default = p.defaultValue()
		case p.accept("WITH DEFAULT"):
			c.WithDefault = true
		case p.accept("GENERATED"):
			c.Identity = p.identity()
		case constraints != nil && p.atConstraint():
			*constraints = append(*constraints, p.constraint(c.Name))
		case constraints != nil && p.at("BETWEEN"):
			*constraints = append(*constraints, p.bareCheck(c.Name))
		case p.acceptOption(columnForms, &c.Options):
		case p.at("COMPRESS"):
			c.Options = append(c.Options, p.compress())
		default:
			more = false
		}
	}
	c.settle(start)
	// The binary formats of JSON hold Unicode.
	if c.Type.Kind == types.JSON && slices.ContainsFunc(c.Options, func(o Option) bool { return o.Name == "STORAGE FORMAT" }) {
		c.Type.Unicode = true
	}
}

func (p *parser) defaultValue() Expr {
	x := p.value()
	// A procedure's variable may start as any expression; a column's default is a constant or a built-in value.
	if p.procedure == nil && !isConstant(x) {
		panic(syntaxError(x.Place().Start, "A default must be a constant or a built-in value such as CURRENT_DATE"))
	}
	return x
}

func isConstant(x Expr) bool {
	switch x := x.(type) {
	case *Literal:
		return true
	case *Unary:
		return isConstant(x.X)
	case *Convert:
		return isConstant(x.X)
	case *Call:
		return roleOf(x.Name) == niladic || x.Name == "PERIOD" || x.Name == "JSON" || x.Name == "AT"
	}
	return false
}

// compress reads COMPRESS with its values. The option's Value lists them as they were written.
func (p *parser) compress() Option {
	o := flag(p.expect("COMPRESS"))
	constant := func() string {
		start := p.start()
		if p.atSignedNumber() {
			p.number()
		} else if p.literal() == nil {
			return ""
		}
		return Source(p.text, p.from(start))
	}
	if p.at("(") {
		o.Value = "(" + strings.Join(enclosedList(p, func() string {
			text := constant()
			if text == "" {
				panic(p.expected("a constant"))
			}
			return text
		}), ",") + ")"
	} else {
		o.Value = constant()
	}
	o.Text = strings.TrimSpace(o.Text + " " + o.Value)
	return o
}

func (p *parser) identity() *Identity {
	id := &Identity{Always: p.expect("ALWAYS", "BY DEFAULT") == "ALWAYS", Start: 1, Increment: 1}
	p.expect("AS IDENTITY")
	if !p.accept("(") {
		return id
	}
	for !p.accept(")") {
		switch p.expect("START WITH", "INCREMENT BY", "MINVALUE", "MAXVALUE", "CYCLE",
			"NO MINVALUE", "NO MAXVALUE", "NO CYCLE") {
		case "START WITH":
			id.Start = integerValue(p.number())
		case "INCREMENT BY":
			id.Increment = integerValue(p.number())
		case "MINVALUE":
			id.Min = p.identityLimit()
		case "MAXVALUE":
			id.Max = p.identityLimit()
		case "CYCLE":
			id.Cycle = true
		}
		p.accept(",")
	}
	return id
}

func (p *parser) identityLimit() *int64 {
	n, err := strconv.ParseInt(strings.TrimSuffix(p.number().Text, "."), 10, 64)
	if err != nil {
		return nil
	}
	return &n
}

func (p *parser) atConstraint() bool {
	switch p.key() {
	case "CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "REFERENCES":
		return true
	}
	return false
}

// constraint reads a constraint of the named column, or of the table if the name is empty.
func (p *parser) constraint(column string) Constraint {
	start := p.start()
	var c Constraint
	if p.accept("CONSTRAINT") {
		c.Name = p.name()
	}
	if column != "" {
		c.Columns = []string{column}
	}
	if c.Type = ForeignKey; column == "" || !p.at("REFERENCES") {
		c.Type = ConstraintType(p.expect("PRIMARY KEY", "UNIQUE", "CHECK", "FOREIGN KEY"))
	}
	if c.Type == Check {
		p.expect("(")
		p.check(&c, column)
		p.expect(")")
	} else if column == "" {
		c.Columns = p.names()
	}
	if c.Type == ForeignKey {
		p.expect("REFERENCES")
		c.Soft = p.accept("WITH NO CHECK OPTION")
		c.Batch = !c.Soft && p.accept("WITH CHECK OPTION")
		c.Parent, c.ParentColumns = p.objectName(), p.optionalNames()
	}
	c.Span = p.from(start)
	return c
}

// bareCheck reads the old form of a check, as in c INTEGER BETWEEN 1 AND 9.
func (p *parser) bareCheck(column string) Constraint {
	start := p.start()
	c := Constraint{Type: Check, Columns: []string{column}}
	p.check(&c, column)
	c.Span = p.from(start)
	return c
}

// check reads a check's condition. One on a column may leave the column out, as in CHECK (> 0).
func (p *parser) check(c *Constraint, column string) {
	start := p.start()
	if column != "" && p.at("BETWEEN", "IN", "LIKE", "IS", "=", "<>", "<", "<=", ">", ">=") {
		c.Check = p.predicate(start, &Column{Span: Span{start, start}, Parts: []string{column}})
		c.CheckText = `"` + strings.ReplaceAll(column, `"`, `""`) + `" `
	} else {
		c.Check = p.condition()
	}
	c.CheckText += Source(p.text, p.from(start))
}
