package bind

import (
	"slices"

	"terrarium/internal/catalog"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sqlerr"
)

// loadChange is a loader's UPDATE or DELETE.
type loadChange struct {
	*target
	// keys are the values that its condition wants in columns, and rest is the rest of the condition.
	keys []loadValue
	rest plan.Expr
	// set is nil in a DELETE.
	set []loadValue
}

func (b *binder) loadChange(statement syntax.Statement) loadChange {
	x := asUpdate(statement)
	t, s := b.writing(statement, x.Table, x.From)
	c := loadChange{target: t, rest: t.visible}
	for _, term := range conjuncts(x.Where) {
		if key, ok := c.keyIn(s, term); ok {
			c.keys = append(c.keys, key)
		} else {
			c.rest = op.And(c.rest, s.filter(term))
		}
	}
	if x.Set != nil {
		for i, field := range t.fields(mapped(x.Set, func(a syntax.Assignment) string { return a.Column })) {
			c.set = append(c.set, s.loadValue(t, field, x.Set[i].Value))
		}
	}
	if s.from != nil {
		panic(sqlerr.NotSupported.New("A join in the UPDATE or DELETE of a bulk load"))
	}
	return c
}

func conjuncts(condition syntax.Expr) []syntax.Expr {
	if chain, ok := condition.(*syntax.Logical); ok && chain.Op == syntax.And {
		return slices.Concat(mapped(chain.Terms, conjuncts)...)
	}
	return []syntax.Expr{condition}
}

// keyIn returns the value to which a term sets a column equal, if it does.
func (c loadChange) keyIn(s *scope, term syntax.Expr) (loadValue, bool) {
	if x, ok := term.(*syntax.Binary); ok && x.Op == syntax.Equal {
		for _, sides := range [][2]syntax.Expr{{x.L, x.R}, {x.R, x.L}} {
			if _, isColumn := sides[0].(*syntax.Column); !isColumn {
				continue
			}
			if field := c.fieldOf(s.value(sides[0])); field >= 0 && !slices.Contains(fieldsOf(c.keys), field) {
				key := s.loadValue(c.target, field, sides[1])
				key.optional = true
				return key, !c.isUsedBy(key.value.Expr)
			}
		}
	}
	return loadValue{}, false
}

func fieldsOf(values []loadValue) []int {
	return mapped(values, func(v loadValue) int { return v.field })
}

func (t *target) isUsedBy(e plan.Expr) bool { return plan.Uses(e, t.scan.Columns...) }

// withoutRow returns e for a row of nulls, in which only what it does to the fields can fail.
func (t *target) withoutRow(e plan.Expr) plan.Expr {
	return plan.Rewriter(func(e plan.Expr) plan.Expr {
		if column, ok := e.(*plan.Column); ok {
			if i := slices.Index(t.scan.Columns, column); i >= 0 {
				return op.Const(nil, t.table.Columns[i].Type)
			}
		}
		return nil
	}).Expr(e)
}

// screenChange finds the faults that a change has in its fields alone. It returns the keys, and a row
// of the table that has nothing else.
func (s *sieve) screenChange(a *Action) (row, keys []plan.Expr) {
	c := s.loadChange(a.change)
	a.keys, a.assigned = fieldsOf(c.keys), fieldsOf(c.set)
	if a.method == protocol.MultiLoad {
		a.checkPrimaryIndex(c.table)
	}
	keys = s.convert(c.target, c.keys)
	s.suspect(op.FailureCode(c.withoutRow(c.rest)), blame{})
	var plain []loadValue
	for _, v := range c.set {
		if c.isUsedBy(v.value.Expr) {
			s.suspect(op.FailureCode(c.withoutRow(v.value.Expr)), blame{c.table.Columns[v.field].Name, v.source})
		} else {
			plain = append(plain, v)
		}
	}
	s.convert(c.target, plain)

	row = mapped(c.table.Columns, func(column catalog.Column) plan.Expr { return op.Const(nil, column.Type) })
	for i, field := range a.keys {
		row[field] = keys[i]
	}
	return row, keys
}

func (a *Action) checkPrimaryIndex(table *catalog.Object) {
	invalid, index := sqlerr.InvalidLoadDelete, table.Table.PrimaryIndex()
	if is[*syntax.Update](a.change) {
		invalid = sqlerr.InvalidLoadUpdate
	}
	if index == nil {
		panic(invalid.New(table.Name + " has no primary index"))
	}
	for _, name := range index.Columns {
		switch field := table.ColumnIndex(name); {
		case !slices.Contains(a.keys, field):
			panic(invalid.New("its WHERE clause must set the primary index column " + name + " equal to a value"))
		case slices.Contains(a.assigned, field):
			panic(invalid.New("it may not change the primary index column " + name))
		}
	}
}
