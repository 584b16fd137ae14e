package bind

import (
	"slices"

	"terrarium/internal/catalog"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sqlerr"
)

// insertion is rows on their way into a table.
type insertion struct {
	*target
	// source has no from if there is one row.
	source layers
	// given has a value for each column of the table, or nil for its default.
	given []*expr.Value
	// distinctBy, if not nil, lists columns in which no two rows are alike.
	distinctBy []int
	// dropsDuplicates lets a SET table pass over the duplicates that it would otherwise refuse.
	dropsDuplicates bool
	// log, if not nil, takes the bad rows.
	log *errorLog
}

func (b *binder) insert(x *syntax.Insert) {
	b.does(protocol.Insert)
	t := b.target(x.Table, catalog.Insert)
	if x.Query != nil {
		log := b.errorLog(t, x.Logging)
		b.insertQuery(t, t.fields(x.Columns), b.subquery(x.Query, nil), log)
		log.write()
		return
	}
	s := b.scope(nil, x)
	given := s.insertValues(t, x)
	b.program.Row = b.store(insertion{target: t, source: layers{from: s.from}, given: given})
}

func (b *binder) insertQuery(t *target, fields []int, q *query, log *errorLog) {
	in := insertion{target: t, source: layers{from: q.plan}, given: place(t, fields, q.withConstants()), dropsDuplicates: !b.Rules.ANSI, log: log}
	if q.distinctBy != nil {
		if columns := q.distinctBy(); columns != nil {
			in.distinctBy = mapped(columns, func(i int) int { return fields[i] })
		}
	}
	b.store(in)
}

// withConstants returns the query's columns, with those that are constant spelt out. Their conversion is then done once.
func (q *query) withConstants() []expr.Value {
	columns := slices.Clone(q.columns)
	if block, ok := q.plan.(*plan.Select); ok {
		for i, column := range columns {
			at := slices.IndexFunc(block.Items, func(item plan.Item) bool { return item.Column == column.Expr })
			if at >= 0 && op.IsConst(block.Items[at].Expr) {
				columns[i].Expr = block.Items[at].Expr
			}
		}
	}
	return columns
}

// insertValues binds a list of values, or DEFAULT VALUES.
func (s *scope) insertValues(t *target, x *syntax.Insert) []*expr.Value {
	if x.Values == nil {
		return place(t, nil, nil)
	}
	fields := t.fields(x.Columns)
	checkCount(len(fields), len(x.Values))
	values := make([]expr.Value, len(fields))
	for i, field := range fields {
		values[i] = s.valueFor(t, field, x.Values[i])
		s.refuseLifted(values[i].Expr, sqlerr.AggregateInWhere, sqlerr.WindowInWhere)
	}
	return place(t, fields, values)
}

// place orders values by the columns of the table.
func place(t *target, fields []int, values []expr.Value) []*expr.Value {
	checkCount(len(fields), len(values))
	given := make([]*expr.Value, len(t.table.Columns))
	for i, field := range fields {
		given[field] = &values[i]
	}
	return given
}

func checkCount(columns, values int) {
	switch {
	case values < columns:
		panic(sqlerr.TooFewValues.New())
	case values > columns:
		panic(sqlerr.TooManyValues.New())
	}
}

// InsertsEachRow reports whether a request is one INSERT of values that read no table. Many such
// requests have the effect of one that inserts all their rows.
func InsertsEachRow(request *syntax.Request) bool {
	if len(request.Statements) != 1 || request.Explain || request.Locks != nil {
		return false
	}
	insert, ok := request.Statements[0].(*syntax.Insert)
	if !ok || insert.Query != nil || insert.Logging != nil {
		return false
	}
	reads := func(node syntax.Node) bool {
		switch node.(type) {
		case syntax.Query, *syntax.Column:
			return true
		}
		return false
	}
	return !slices.ContainsFunc(insert.Values, func(x syntax.Expr) bool {
		_, plain := x.(*syntax.Literal)
		return !plain && syntax.Has(x, reads)
	})
}

// insertBatch binds an INSERT for all the rows of its parameters at once, unless their order matters.
func (b *binder) insertBatch(in Input) (bound bool) {
	b.does(protocol.Insert)
	x := in.Tree.Statements[0].(*syntax.Insert)
	t := b.target(x.Table, catalog.Insert)
	before, after := b.actions(t.table, "INSERT", nil)
	if referencesItself(t.table) || slices.ContainsFunc(append(before, after...), func(a action) bool { return !a.takesSets(b) }) {
		return false
	}
	scan := b.loaded(in.Params.Columns, in.Params.Rows, before == nil && after == nil)
	b.params = b.parameters(in, exprs(scan.Columns))
	b.store(insertion{target: t, source: layers{from: scan}, given: b.scope(nil, nil).insertValues(t, x)})
	return true
}

// takesRows reports whether inserting Rows has the effect of inserting them in turn.
func (b *binder) takesRows(table *catalog.Object) bool {
	return !referencesItself(table) && len(b.enabledTriggers(table, "INSERT")) == 0
}

func referencesItself(table *catalog.Object) bool {
	return slices.ContainsFunc(table.Table.ForeignKeys, func(key catalog.ForeignKey) bool { return !key.Soft && key.Parent() == table.Key() })
}

// needsParents reports whether a table has a foreign key that is enforced.
func needsParents(table *catalog.Object) bool {
	return slices.ContainsFunc(table.Table.ForeignKeys, func(key catalog.ForeignKey) bool { return !key.Soft })
}

// asStored returns a query of whole rows of the table, given in their stored form.
func (t *target) asStored(l *layers, values []plan.Expr) *query {
	return l.project(withExprs(t.row.columns, values))
}
