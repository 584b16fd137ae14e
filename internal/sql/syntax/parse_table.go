package syntax

import "slices"

// createTable reads from the words between CREATE and TABLE. After CT there are none.
func (p *parser) createTable(start int, short bool) Statement {
	t := &CreateTable{}
	for !short && !p.accept("TABLE") {
		switch {
		case t.Multiset == nil && p.at("SET", "MULTISET"):
			t.Multiset = new(p.word() == "MULTISET")
		case t.Lifetime == Permanent && p.accept("VOLATILE"):
			t.Lifetime = Volatile
		case t.Lifetime == Permanent && p.accept("GLOBAL TEMPORARY"):
			t.Lifetime = GlobalTemporary
		default:
			p.expect("TABLE")
		}
	}
	t.Name = p.objectName()
	t.Options = p.tableOptions()
	if !p.at("AS") {
		p.tableElements(t)
	}
	if p.accept("AS") {
		p.tableSource(t)
	} else {
		p.requireTypes(t)
	}
	for p.tableClause(t) {
		continue
	}
	t.Span = p.from(start)
	return t
}

func (p *parser) tableOptions() []Option {
	var options []Option
	for p.accept(",") {
		options = append(options, p.option(tableForms))
	}
	return options
}

func (p *parser) tableElements(t *CreateTable) {
	columns := make([]ColumnDef, 0, 32) // on the stack, as in list
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		switch {
		case p.atConstraint():
			t.Constraints = append(t.Constraints, p.constraint(""))
		case p.at("(", "COLUMN (", "ROW ("):
			// A group of columns that are stored together.
			p.acceptAny("COLUMN", "ROW")
			columns = append(columns, enclosedList(p, func() ColumnDef { return p.column(&t.Constraints) })...)
			p.autoCompress()
		default:
			columns = append(columns, p.column(&t.Constraints))
		}
	}
	t.Columns = append(t.Columns, columns...)
	p.expect(")")
}

func (p *parser) autoCompress() { p.acceptAny("AUTO COMPRESS", "NO AUTO COMPRESS") }

func (p *parser) requireTypes(t *CreateTable) {
	for _, c := range t.Columns {
		if c.Type.Kind == "" {
			panic(syntaxError(c.Start, "The column %s needs a data type", c.Name))
		}
	}
}

func (p *parser) tableSource(t *CreateTable) {
	switch {
	case p.atQuery():
		t.AsQuery = unordered(p.orderedQuery())
	case p.at("("):
		t.AsTable = new(enclosed(p, p.objectName))
	default:
		t.AsTable = new(p.objectName())
	}
	t.WithData = p.expect("WITH DATA", "WITH NO DATA") == "WITH DATA"
	if p.accept("AND") {
		t.WithStats = !p.accept("NO")
		p.expect(statisticsWords...)
	}
}

// tableClause reads a clause that follows the columns, if one comes next.
func (p *parser) tableClause(t *CreateTable) bool {
	if p.indexClause(&t.Indexing) {
		return true
	}
	if p.acceptAny("ON COMMIT", ", ON COMMIT") == "" {
		return false
	}
	t.PreserveRows = p.preserveRows()
	return true
}

func (p *parser) preserveRows() bool {
	return p.expect("PRESERVE ROWS", "DELETE ROWS") == "PRESERVE ROWS"
}

// indexClause reads an index or the partitioning, if one comes next. Commas between them are optional.
func (p *parser) indexClause(x *Indexing) bool {
	if p.at(", UNIQUE", ", PRIMARY", ", INDEX", ", NO", ", PARTITION") {
		p.expect(",")
	}
	start := p.start()
	hadPrimary := x.NoPrimaryIndex || slices.ContainsFunc(x.Indexes, func(i Index) bool { return i.Primary })
	primary := false
	switch {
	case p.accept("NO"):
		p.expect("PRIMARY INDEX")
		x.NoPrimaryIndex, primary = true, true
	case p.at("UNIQUE", "PRIMARY", "INDEX"):
		index := p.index()
		x.Indexes, primary = append(x.Indexes, index), index.Primary
	case x.Partitioning == nil && p.accept("PARTITION BY"):
		x.Partitioning = p.partitioning()
	default:
		return false
	}
	if primary && hadPrimary {
		panic(syntaxError(start, "More than one primary index is specified"))
	}
	return true
}

func (p *parser) index() Index {
	start := p.start()
	x := Index{Unique: p.accept("UNIQUE"), Primary: p.accept("PRIMARY")}
	if x.Primary && p.accept("AMP") {
		x.Options = append(x.Options, flag("AMP"))
		p.accept("INDEX")
	} else {
		p.expect("INDEX")
	}
	x.Name = p.optionalName()
	if p.accept("ALL") {
		x.Options = append(x.Options, flag("ALL"))
	}
	x.Columns = p.names()
	for p.acceptOption(indexForms, &x.Options) {
		continue
	}
	x.Span = p.from(start)
	return x
}

func flag(name string) Option { return Option{Name: name, Text: name} }

func (p *parser) partitioning() *Partitioning {
	start := p.start()
	part := &Partitioning{}
	level := func() Expr {
		var x Expr
		if p.accept("COLUMN") {
			part.Columnar = true
			p.autoCompress()
			if p.accept("ALL BUT"); p.at("(") {
				p.balanced()
			}
		} else {
			x = p.value()
		}
		if p.accept("ADD") {
			p.unsigned()
		}
		return x
	}
	// A parenthesis that an operator follows is the start of one expression, not a list of levels.
	if p.at("(") && !slices.Contains([]string{"+", "-", "*", "/", "MOD", "("}, p.peek(p.past(0)).Key) {
		part.Levels = enclosedList(p, level)
	} else {
		part.Levels = []Expr{level()}
	}
	part.Levels = slices.DeleteFunc(part.Levels, func(x Expr) bool { return x == nil })
	part.Span = p.from(start)
	return part
}

func (p *parser) createIndex(start int) Statement {
	s := &CreateIndex{Indexes: list(p, p.index)}
	for _, x := range s.Indexes {
		if x.Primary {
			panic(syntaxError(x.Start, "CREATE INDEX cannot make a primary index"))
		}
	}
	s.Table = p.indexedTable()
	s.Span = p.from(start)
	return s
}

func (p *parser) indexedTable() Name {
	p.expect("ON")
	p.accept("TEMPORARY")
	return p.objectName()
}

func (p *parser) dropIndex(start int) Statement {
	s := &DropIndex{Index: Index{Name: p.optionalName()}}
	if s.Index.Name == "" {
		p.accept("ALL")
		s.Index.Columns = p.names()
	}
	p.acceptOption(indexForms, &s.Index.Options)
	s.Index.Span = p.from(start)
	s.Table = p.indexedTable()
	s.Span = p.from(start)
	return s
}

func (p *parser) createJoinIndex(start int) Statement {
	s := &CreateJoinIndex{Name: p.objectName(), Options: p.tableOptions()}
	p.expect("AS")
	p.inJoinIndex = true
	s.Query = p.query()
	p.inJoinIndex = false
	for p.indexClause(&s.Indexing) {
		continue
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) createHashIndex(start int) Statement {
	s := &CreateJoinIndex{Hash: true, Name: p.objectName(), Options: p.tableOptions()}
	queryStart := p.start()
	q := &Select{Items: enclosedList(p, p.item)}
	table := p.indexedTable()
	q.From, q.Span = []TableRef{&Table{Span: table.Span, Name: table}}, p.from(queryStart)
	s.Query = q
	if byStart := p.start(); p.accept("BY") {
		s.Indexes = []Index{{Primary: true, Columns: p.names(), Span: p.from(byStart)}}
	}
	p.acceptOption(indexForms, &s.Options)
	s.Span = p.from(start)
	return s
}

func (p *parser) createErrorTable(start int) Statement {
	s := &CreateErrorTable{}
	if !p.at("FOR") {
		s.Name = p.objectName()
	}
	p.expect("FOR")
	s.Table = p.objectName()
	p.accept("NO RLS")
	s.Span = p.from(start)
	return s
}
