package bind

import (
	"slices"

	"terrarium/internal/catalog"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// store is the one way that rows enter a table. It fills in defaults, converts, checks each row,
// then checks the rows against each other and the table, and adds them. If they are one row of
// constants, it returns that.
func (b *binder) store(in insertion) *Row {
	before, after := b.actions(in.table, "INSERT", nil)
	single := before == nil && after == nil && in.source.from == nil && !slices.ContainsFunc(in.given, func(v *expr.Value) bool {
		return v != nil && !op.IsConst(v.Expr) && !op.IsFail(v.Expr)
	})
	generates := b.generateIdentity(&in)
	if before != nil {
		b.beforeInsert(before, &in)
	}
	var q *query
	switch {
	case single:
		return b.storeOne(in.target, b.assignAll(&in), generates)
	case in.log != nil:
		q, in.distinctBy, generates = in.log.soundRows(in, generates), nil, false
	default:
		q = b.guarded(in.target, in.asStored(&in.source, b.assignAll(&in)))
	}
	keys := uniqueKeys(in.table)
	if in.dropsDuplicates && !in.table.Table.Multiset {
		q, keys = in.withoutDuplicates(q), slices.DeleteFunc(keys, uniqueKey.isWholeRow)
	}
	if in.log != nil && len(keys) > 0 && keys[0].err.Code != sqlerr.DuplicateSecondary {
		q, keys = in.log.newRows(q, keys[0]), keys[1:]
	}
	if len(keys) > 0 || after != nil || needsParents(in.table) || generates || b.mustKeep() {
		q = b.stage(q)
	}
	b.addChecked(in.target, q, keys, generates)
	for _, a := range after {
		scan := stagedScan(q)
		a.fire(b, transition{table: in.table, from: scan, after: exprs(scan.Columns)})
	}
	return nil
}

// assignAll returns the whole row in its stored form.
func (b *binder) assignAll(in *insertion) []plan.Expr {
	values := make([]plan.Expr, len(in.given))
	for field, given := range in.given {
		if given == nil {
			given = new(b.defaultValue(in.table.Columns[field]))
		}
		values[field] = b.assign(in.target, field, *given)
		if slices.Contains(in.distinctBy, field) && !keepsApart(given.Type, in.table.Columns[field]) {
			in.distinctBy = nil
		}
	}
	return values
}

// keepsApart reports whether values that differ still do once they are converted.
func keepsApart(from types.Type, column catalog.Column) bool {
	to := column.Type
	if from.IsText() && to.IsText() {
		return from.Length <= to.Length && (to.CaseSpecific && !column.Uppercase || !from.CaseSpecific)
	}
	return from == to || from.IsExact() && to.IsExact() && from.Scale <= to.Scale
}

// storeOne adds a row of constants. Spelling it out in each check is quicker than staging it.
func (b *binder) storeOne(t *target, values []plan.Expr, generates bool) *Row {
	values[0] = op.Case(b.violations(t, values), values[0])
	if i := slices.IndexFunc(values, op.IsFail); i >= 0 {
		b.refuse(nil, nil, values[i].(*plan.Fail).Err)
		return nil
	}
	row := withExprs(t.row.columns, values)
	for _, key := range uniqueKeys(t.table) {
		b.refuse(t.scan, sameRows(key.of(t.storedRow()), key.of(row)), key.err)
	}
	b.addChecked(t, t.asStored(&layers{}, values), nil, generates)
	if constant, ok := constants(values); ok && b.takesRows(t.table) {
		return &Row{t.table, constant}
	}
	return nil
}

// addChecked adds rows that are cheap to read again, unless they repeat a key or lack a parent.
func (b *binder) addChecked(t *target, q *query, keys []uniqueKey, generates bool) {
	for _, key := range keys {
		b.add(refusalOfRepeats(&layers{from: q.plan}, key.of(q.columns), key.err))
		b.refuse(&plan.Join{Kind: plan.Semi, Left: t.scan, Right: q.plan, On: sameRows(key.of(t.storedRow()), key.of(q.columns))}, nil, key.err)
	}
	b.write(&plan.Insert{Table: t.scan.Table, Rows: q.plan}, Inserted)
	for _, key := range t.table.Table.ForeignKeys {
		b.refuseOrphans(t.table, key, q.plan, q.columns, sqlerr.BadForeignValue)
	}
	if generates {
		b.countIssued(t, q)
	}
}

// storedRow is the table's row in its stored form.
func (t *target) storedRow() []expr.Value { return withExprs(t.row.columns, exprs(t.scan.Columns)) }

// guarded makes whole rows fail that break a constraint. The guard rides on a column, because an
// engine may move a filter below those that would have removed the row.
func (b *binder) guarded(t *target, q *query) *query {
	values := exprsOf(q.columns)
	violations := b.violations(t, values)
	if len(violations) == 0 {
		return q
	}
	values[0] = op.Case(violations, values[0])
	return t.asStored(&layers{from: q.plan}, values)
}

// withoutDuplicates drops the rows that a SET table has already, or is given twice.
func (in insertion) withoutDuplicates(q *query) *query {
	q.columns = mapped(q.columns, asComparable)
	if in.distinctBy == nil {
		q = distinct(q)
	}
	fresh := &plan.Join{Kind: plan.Anti, Left: q.plan, Right: in.scan, On: sameRows(q.columns, mapped(in.storedRow(), asComparable))}
	return in.asStored(&layers{from: fresh}, exprsOf(q.columns))
}
