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

// writing returns the target of an UPDATE or DELETE, and a scope with it and the other tables. Those
// alone make up the scope's FROM.
func (b *binder) writing(statement syntax.Node, table *syntax.Table, from []syntax.TableRef) (*target, *scope) {
	table, from = amongTables(table, from)
	t, s := b.target(table.Name, rightsFor(statement)...), b.scope(nil, statement)
	s.introduce(t.seen, table.Alias)
	for _, ref := range from {
		s.join(s.repeatable(ref, false))
	}
	s.bindJoins()
	return t, s
}

// asUpdate returns an UPDATE as it is, and a DELETE as an UPDATE that sets nothing.
func asUpdate(change syntax.Statement) *syntax.Update {
	if x, ok := change.(*syntax.Delete); ok {
		return &syntax.Update{Table: x.Table, From: x.From, Where: x.Where, Cursor: x.Cursor}
	}
	return change.(*syntax.Update)
}

// amongTables finds a statement's target in its FROM clause, and returns it and the rest.
func amongTables(target *syntax.Table, from []syntax.TableRef) (*syntax.Table, []syntax.TableRef) {
	var aliased bool
	for i, ref := range from {
		table, ok := ref.(*syntax.Table)
		if !ok || target.Alias.Name != "" {
			continue
		}
		same := (&relation{database: table.Name.Database, name: table.Name.Object}).isCalled(target.Name)
		if same && table.Alias.Name == "" || target.Name.Database == "" && catalog.SameName(table.Alias.Name, target.Name.Object) {
			return table, slices.Delete(slices.Clone(from), i, i+1)
		}
		aliased = aliased || same && catalog.SameName(table.Name.Database, target.Name.Database)
	}
	if aliased {
		panic(sqlerr.AliasNotUsed.New())
	}
	return target, from
}

// repeatable binds a FROM item of a write. It is staged if asked, or if a replay might see other rows.
func (s *scope) repeatable(ref syntax.TableRef, stage bool) plan.Source {
	source := s.tableRef(ref)
	if _, joined := ref.(*syntax.Join); joined || !stage && !s.mustKeep() {
		return source
	}
	r := s.relations[len(s.relations)-1]
	q := s.stage((&layers{from: source}).project(r.columns))
	r.columns = q.columns
	return q.plan
}

func (b *binder) update(x *syntax.Update) {
	b.does(protocol.Update)
	t, s := b.writing(x, x.Table, x.From)
	set, where := s.assignments(t, x.Set), op.And(t.visible, s.filter(x.Where))
	if x.Cursor != "" {
		where = b.currentOf(x.Table.Name, t)
		b.returnChanged(t, where, set)
	}
	b.change(t, s.from, where, set)
	if x.Else != nil {
		s.elseInsert(t, x, set)
	}
}

// assignment is a bound item of a SET clause, before its conversion.
type assignment struct {
	field int
	value expr.Value
}

func (s *scope) assignments(t *target, set []syntax.Assignment) []assignment {
	fields := t.fields(mapped(set, func(a syntax.Assignment) string { return a.Column }))
	bound := make([]assignment, len(set))
	for i, field := range fields {
		if column := t.table.Columns[field]; column.Identity != nil && column.Identity.Always {
			panic(sqlerr.BadIdentity.New(column.Name))
		}
		bound[i] = assignment{field, s.valueFor(t, field, set[i].Value)}
		s.refuseLifted(bound[i].value.Expr, sqlerr.AggregateInWhere, sqlerr.WindowInWhere)
	}
	return bound
}

// change is the one way that rows are updated. Keys are checked on the statement's final state.
func (b *binder) change(t *target, from plan.Source, where plan.Expr, set []assignment) {
	set, fireAfter := b.triggeredUpdate(t, from, where, set)
	update := &plan.Update{Target: t.scan, From: from, Where: where}
	after, changed := exprs(t.scan.Columns), map[int]bool{}
	for _, a := range set {
		after[a.field], changed[a.field] = b.assign(t, a.field, a.value), true
		update.Set = append(update.Set, plan.Assignment{Field: a.field, Expr: after[a.field]})
	}
	update.Set[0].Expr = op.Case(b.violations(t, after), update.Set[0].Expr)
	b.write(update, Updated)

	touches := func(fields []int) bool { return slices.ContainsFunc(fields, func(i int) bool { return changed[i] }) }
	keys := uniqueKeys(t.table)
	// Rows that differ in a key which stays as it is cannot become duplicates.
	if slices.ContainsFunc(keys, func(key uniqueKey) bool { return !touches(key.fields) }) {
		keys = slices.DeleteFunc(keys, uniqueKey.isWholeRow)
	}
	for _, key := range keys {
		if touches(key.fields) {
			steady := slices.DeleteFunc(slices.Clone(key.fields), func(i int) bool { return changed[i] })
			rows, allChanged := t.neighbours(from, where, steady)
			check := refusalOfRepeats(rows, key.of(t.storedRow()), key.err)
			if check.FewestUpdated = 1; allChanged {
				check.FewestUpdated = 2
			}
			b.add(check)
		}
	}
	for _, key := range t.table.Table.ForeignKeys {
		if touches(mapped(key.Columns, t.table.ColumnIndex)) {
			b.refuseAnyOrphan(t.table, key, sqlerr.BadForeignValue)
		}
	}
	for child, key := range b.children(t.table) {
		if touches(mapped(key.ParentColumns, t.table.ColumnIndex)) {
			b.refuseAnyOrphan(child, key, sqlerr.ParentInUse)
		}
	}
	fireAfter()
}

// neighbours narrows the search for duplicates after an update. A duplicate of a changed row has the
// same keys in the steady columns, so it meets those parts of the condition that use nothing else
// of its table. Another table is read again for that only if it is a plain one. It also reports
// whether that leaves just the changed rows.
func (t *target) neighbours(from plan.Source, where plan.Expr, steady []int) (_ *layers, allChanged bool) {
	keys := mapped(uniqueKey{fields: steady}.of(t.storedRow()), expr.Key)
	var joined []*plan.Column
	if scan, ok := from.(*plan.Scan); ok && scan.Table.Name != t.scan.Table.Name {
		joined = scan.Columns
	}
	usesMore := func(condition plan.Expr) bool {
		rest := plan.Rewriter(func(e plan.Expr) plan.Expr {
			if slices.ContainsFunc(keys, func(key plan.Expr) bool { return plan.Equal(key, e) }) {
				return op.Null
			}
			return nil
		}).Expr(condition)
		return plan.Contains(rest, func(e plan.Expr) bool {
			column, isColumn := e.(*plan.Column)
			_, fails := e.(*plan.Fail)
			return isColumn && !slices.Contains(joined, column) || fails || isSubquery(e) || plan.IsUnrepeatable(e)
		})
	}
	rows, joins := &layers{from: t.scan}, []plan.Expr(nil)
	terms := slices.DeleteFunc(slices.Clone(op.Conjuncts(where)), usesMore)
	for _, term := range terms {
		if !plan.Uses(term, joined...) {
			rows.filter(term)
		} else if _, _, equates := op.Equated(term); equates && t.isUsedBy(term) {
			joins = append(joins, term)
		}
	}
	if joins != nil {
		rows.from = &plan.Join{Kind: plan.Semi, Left: t.scan, Right: from, On: op.And(joins...)}
	}
	return rows, from == nil && len(terms) == len(op.Conjuncts(where))
}

func (b *binder) delete(x *syntax.Delete) {
	b.does(protocol.Delete)
	t, s := b.writing(x, x.Table, x.From)
	where := op.And(t.visible, s.filter(x.Where))
	if x.Cursor != "" {
		where = b.currentOf(x.Table.Name, t)
	}
	b.remove(t, s.from, where)
}

func (b *binder) remove(t *target, from plan.Source, where plan.Expr) {
	if from != nil {
		where = op.Exists(&plan.Select{From: from, Where: where})
	}
	fireAfter := b.triggeredDelete(t, where)
	b.write(&plan.Delete{Target: t.scan, Where: where}, Deleted)
	for child, key := range b.children(t.table) {
		b.refuseAnyOrphan(child, key, sqlerr.ParentInUse)
	}
	fireAfter()
}
