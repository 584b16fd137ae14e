package bind

import (
	"cmp"
	"iter"
	"slices"

	"terrarium/internal/catalog"
	"terrarium/internal/lock"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// violations lists the ways in which a row, in its stored form, may break a rule by itself.
func (b *binder) violations(t *target, stored []plan.Expr) (whens []plan.When) {
	table := t.table
	if len(table.Table.Checks)+len(table.Table.Levels) == 0 && t.checked == nil {
		return nil
	}
	row := b.rowOf(table, stored)
	add := func(broken plan.Expr, err *sqlerr.Error) {
		whens = append(whens, plan.When{If: broken, Then: op.Fail(err)})
	}
	for _, check := range table.Table.Checks {
		s, condition := b.storedExpr(row, check.Condition, syntax.ParseCondition)
		add(op.Not(s.filter(condition)), sqlerr.CheckViolated.New(table.Name+"."+cmp.Or(check.Column, check.Name, table.Columns[0].Name)))
	}
	for _, level := range b.levels(row) {
		add(op.IsNull(level.value().Expr), sqlerr.OutsidePartitions.New(table.FullName()))
	}
	if t.checked != nil {
		shown := plan.Rewriter(func(e plan.Expr) plan.Expr {
			if column, ok := e.(*plan.Column); ok && slices.Contains(t.scan.Columns, column) {
				return stored[slices.Index(t.scan.Columns, column)]
			}
			return nil
		}).Expr(t.checked)
		add(op.Not(op.Coalesce(shown, op.False)), sqlerr.OutsideView.New(t.seen.name))
	}
	return whens
}

// uniqueKey is a set of columns in which no two rows of a table may be alike.
type uniqueKey struct {
	fields []int
	err    *sqlerr.Error
}

// uniqueKeys lists a table's keys in the order that Teradata checks them.
func uniqueKeys(table *catalog.Object) (keys []uniqueKey) {
	if primary := table.Table.PrimaryIndex(); !table.Table.Multiset && (primary == nil || !primary.Unique) {
		keys = append(keys, uniqueKey{indexes(len(table.Columns)), sqlerr.DuplicateRow.New(table.FullName())})
	}
	for _, index := range table.Table.Indexes {
		if index.Unique {
			keys = append(keys, indexKey(table, index))
		}
	}
	return keys
}

func indexKey(table *catalog.Object, index catalog.Index) uniqueKey {
	code := sqlerr.DuplicateSecondary
	if index.Primary {
		code = sqlerr.DuplicatePrimaryKey
	}
	return uniqueKey{mapped(index.Columns, table.ColumnIndex), code.New(table.FullName())}
}

func (k uniqueKey) isWholeRow() bool { return k.err.Code == sqlerr.DuplicateRow }

func (k uniqueKey) of(row []expr.Value) []expr.Value {
	return mapped(k.fields, func(i int) expr.Value { return asComparable(row[i]) })
}

// asComparable lets a large object, which no query may compare, count in a duplicate row by its exact value.
func asComparable(v expr.Value) expr.Value {
	if v.Type.IsLOB() {
		v.Type = types.Type{Kind: types.Char, CaseSpecific: true}
	}
	return v
}

// refusalOfRepeats fails a statement if two rows are alike in the key.
func refusalOfRepeats(rows *layers, key []expr.Value, err *sqlerr.Error) Check {
	groups := rows.open()
	groups.GroupBy = mapped(key, expr.Key)
	return refusal(groups, op.Gt(groups.Add("copies", op.CountRows()), op.Int(1)), err)
}

// refuseOrphans fails the statement if a row of a child table, in its stored form, has no parent.
func (b *binder) refuseOrphans(child *catalog.Object, key catalog.ForeignKey, rows plan.Source, row []expr.Value, code sqlerr.Code) {
	if key.Soft {
		return
	}
	parent := b.object(syntax.Name{Database: key.ParentDatabase, Object: key.ParentTable}, catalog.TableKind)
	b.lock(parent.Key(), lock.Read)
	scan, parentRow := b.scan(parent)
	var present, matches []plan.Expr
	for i, name := range key.Columns {
		own, field := row[child.ColumnIndex(name)], parent.ColumnIndex(key.ParentColumns[i])
		present = append(present, op.NotNull(own.Expr))
		matches = append(matches, b.Rules.Compare(syntax.Equal, own, parentRow.columns[field].With(scan.Columns[field])))
	}
	b.refuse(&plan.Join{Kind: plan.Anti, Left: rows, Right: scan, On: op.And(matches...)}, op.And(present...), code.New())
}

// refuseAnyOrphan checks a foreign key over the whole of its table.
func (b *binder) refuseAnyOrphan(child *catalog.Object, key catalog.ForeignKey, code sqlerr.Code) {
	if !key.Soft {
		b.lock(child.Key(), lock.Read)
		scan, row := b.scan(child)
		b.refuseOrphans(child, key, scan, withExprs(row.columns, exprs(scan.Columns)), code)
	}
}

// children yields each foreign key that references a table, with the table that has it.
func (b *binder) children(parent *catalog.Object) iter.Seq2[*catalog.Object, catalog.ForeignKey] {
	return func(yield func(*catalog.Object, catalog.ForeignKey) bool) {
		if parent.Table.IsTemporary() {
			return
		}
		for _, child := range b.Catalog.Select(func(o *catalog.Object) bool { return o.Table != nil && o.Table.ForeignKeys != nil }) {
			for _, key := range child.Table.ForeignKeys {
				if key.Parent() == parent.Key() && !yield(child, key) {
					return
				}
			}
		}
	}
}
