package bind

import (
	"cmp"
	"reflect"
	"slices"

	"terrarium/internal/catalog"
	"terrarium/internal/dictionary"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

func (b *binder) alterTable(x *syntax.AlterTable) {
	b.doesTo("Modify", catalog.TableKind)
	old := b.requireToChange(b.object(x.Name, catalog.TableKind))
	if isVolatile(old) {
		panic(sqlerr.VolatileOption.New("ALTER TABLE"))
	}
	table := b.edit(old)
	table.Table.Options = options(x.Options, table.Table.Options)
	for _, action := range x.Actions {
		b.alter(table, action)
	}
	b.saveAltered(old, table)
}

func (b *binder) alter(table *catalog.Object, action syntax.Alteration) {
	switch x := action.(type) {
	case *syntax.AddColumn:
		if i := table.ColumnIndex(x.Name); i >= 0 {
			b.changeColumn(table, i, x.ColumnDef)
		} else {
			b.addColumn(table, b.redefined(catalog.Column{}, x.ColumnDef))
		}
	case *syntax.DropColumn:
		b.dropColumn(table, x)
	case *syntax.RenameColumn:
		i := b.unreferenced(table, x.From)
		if table.ColumnIndex(x.To) >= 0 && !catalog.SameName(x.From, x.To) {
			panic(sqlerr.DuplicateColumn.New(x.To))
		}
		table.Columns[i].Name = x.To
	case *syntax.AddConstraint:
		if x.Replace {
			dropConstraint(table.Table, x.Constraint)
		}
		b.addConstraint(table, x.Constraint, false)
	case *syntax.DropConstraint:
		dropConstraint(table.Table, x.Constraint)
	case *syntax.SetOnCommit:
		table.Table.PreserveRows = x.PreserveRows
	case *syntax.ModifyPrimary:
		b.modifyPrimary(table, x)
	}
}

// changeColumn allows new attributes, and a type that holds every value of the old one as it is.
func (b *binder) changeColumn(table *catalog.Object, i int, x syntax.ColumnDef) {
	old := table.Columns[i]
	column := b.redefined(old, x)
	column.Name = old.Name
	from, to := old.Type, column.Type
	from.CaseSpecific = to.CaseSpecific
	switch {
	case from.Is(types.VarChar, types.VarByte) || from.IsLOB():
		from.Length = max(from.Length, to.Length)
	case from.IsDecimal():
		from.Precision = max(from.Precision, to.Precision)
	}
	if from != to || column.Uppercase != old.Uppercase || column.Identity != old.Identity {
		panic(sqlerr.CannotAlter.New(old.Name))
	}
	table.Columns[i] = column
}

func (b *binder) dropColumn(table *catalog.Object, x *syntax.DropColumn) {
	if x.IdentityOnly {
		table.Columns[columnIndex(table, x.Name)].Identity = nil
		return
	}
	i := b.unreferenced(table, x.Name)
	table.Table.Checks = slices.DeleteFunc(table.Table.Checks, func(c catalog.Check) bool { return catalog.SameName(c.Column, x.Name) })
	if table.Columns = slices.Delete(table.Columns, i, i+1); len(table.Columns) == 0 {
		panic(sqlerr.OnlyColumn.New())
	}
}

// unreferenced returns the position of a column that is in no index or foreign key, and forgets its statistics.
func (b *binder) unreferenced(table *catalog.Object, name string) int {
	i, t := columnIndex(table, name), table.Table
	name = table.Columns[i].Name
	indexed := slices.ContainsFunc(t.Indexes, func(index catalog.Index) bool { return slices.Contains(index.Columns, name) }) ||
		slices.ContainsFunc(t.ForeignKeys, func(key catalog.ForeignKey) bool { return slices.Contains(key.Columns, name) })
	for _, key := range b.children(table) {
		indexed = indexed || slices.Contains(key.ParentColumns, name)
	}
	if indexed {
		panic(sqlerr.ColumnIsIndexed.New(name))
	}
	t.Statistics = slices.DeleteFunc(t.Statistics, func(s catalog.Statistics) bool {
		return slices.ContainsFunc(s.Columns, func(text string) bool { return dictionary.Mentions(text, name) })
	})
	return i
}

// dropConstraint drops the constraint of a name, or else those that are like the one written.
func dropConstraint(t *catalog.Table, x syntax.Constraint) {
	matches := func(kind syntax.ConstraintType, name string, columns ...string) bool {
		if x.Name != "" {
			return catalog.SameName(name, x.Name)
		}
		return kind == x.Type && (kind != syntax.Check || name == "") && sameColumns(columns, x.Columns)
	}
	before := len(t.Checks) + len(t.ForeignKeys) + len(t.Indexes)
	t.Checks = slices.DeleteFunc(t.Checks, func(c catalog.Check) bool {
		return c.Column == "" && matches(syntax.Check, c.Name) || matches(syntax.Check, c.Name, c.Column)
	})
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(k catalog.ForeignKey) bool { return matches(syntax.ForeignKey, k.Name, k.Columns...) })
	t.Indexes = slices.DeleteFunc(t.Indexes, func(i catalog.Index) bool {
		return !i.Primary && i.Constraint != "" && matches(syntax.ConstraintType(i.Constraint), i.Name, i.Columns...)
	})
	if before == len(t.Checks)+len(t.ForeignKeys)+len(t.Indexes) {
		panic(sqlerr.NoSuchConstraint.New(x.Name))
	}
}

func (b *binder) modifyPrimary(table *catalog.Object, x *syntax.ModifyPrimary) {
	t := table.Table
	for _, change := range x.Ranges {
		b.changeRanges(table, change)
	}
	if x.NotPartitioned {
		t.Partitioning, t.Levels = "", nil
	}
	if x.Partitioning != nil {
		b.partitionBy(t, x.Partitioning)
	}
	index := catalog.Index{Primary: true}
	if t.PrimaryIndex() != nil {
		index, t.Indexes = t.Indexes[0], t.Indexes[1:]
	}
	if x.Columns != nil {
		index.Columns = x.Columns
	}
	index.Name, index.Unique = cmp.Or(x.Name, index.Name), *cmp.Or(x.Unique, &index.Unique)
	if x.NoPrimaryIndex || index.Columns == nil {
		t.Multiset = true
	} else {
		addIndex(table, index)
	}
	if x.WithDelete || x.WithInsert != nil {
		b.evictRows(table, x.WithInsert)
	}
}

// saveAltered brings a table's storage to its new definition, and checks its rows against the new rules.
func (b *binder) saveAltered(old, table *catalog.Object) {
	b.checkDefinition(table)
	table.Table.Layout = b.layout(table)
	if table.Table.Lifetime == catalog.GlobalTemporary {
		if b.Local.Find(old.Table.InstanceKey()) != nil {
			panic(sqlerr.VolatileOption.New("A change of definition, while it has an instance,"))
		}
		if !reflect.DeepEqual(old.Stored(), table.Stored()) {
			table.Table.Storage = storageName(table.Name) // instances of the old shape must not be met again
		}
		b.save(table)
		return
	}
	b.alterStorage(old, table)
	b.save(table)
	b.checkRows(old, table)
}

func (b *binder) alterStorage(old, table *catalog.Object) {
	stored := table.Stored()
	find := func(in *catalog.Object, like catalog.Column) int {
		return slices.IndexFunc(in.Columns, func(c catalog.Column) bool { return c.ID == like.ID })
	}
	for i, column := range table.Columns {
		switch at := find(old, column); {
		case at < 0 && column.Identity != nil:
			panic(sqlerr.BadIdentity.New(column.Name))
		case at < 0:
			b.add(Exec{Statement: &plan.AddField{Table: stored, Field: stored.Fields[i], Value: b.storedDefault(column).(*plan.Const)}})
		case column.Type.Precision != old.Columns[at].Type.Precision:
			b.add(Exec{Statement: &plan.RetypeField{Table: stored, Name: column.Storage, Type: column.Type}})
		}
	}
	if b.Cluster && !slices.Equal(old.Table.Layout, table.Table.Layout) {
		b.add(Exec{Statement: &plan.Repartition{Table: stored}})
	}
	for _, column := range old.Columns {
		if find(table, column) < 0 {
			b.add(Exec{Statement: &plan.DropField{Table: stored, Name: column.Storage}})
		}
	}
	if old.IdentityIndex() >= 0 && table.IdentityIndex() < 0 {
		b.add(Exec{Statement: &plan.DropTable{Table: old.Table.Counter()}})
	}
}

func (b *binder) checkRows(old, table *catalog.Object) {
	t := b.tableTarget(table)
	loosened := false // whether rows that differed may now be alike
	for i, column := range table.Columns {
		at := slices.IndexFunc(old.Columns, func(c catalog.Column) bool { return c.ID == column.ID })
		if column.NotNull && (at < 0 || !old.Columns[at].NotNull) {
			b.refuse(t.scan, op.IsNull(t.scan.Columns[i]), sqlerr.NewColumnNotNull.New(column.Name))
		}
		loosened = loosened || at >= 0 && old.Columns[at].Type.CaseSpecific && !column.Type.CaseSpecific
	}
	if !slices.Equal(old.Table.Checks, table.Table.Checks) || !slices.Equal(old.Table.Levels, table.Table.Levels) {
		for _, violation := range b.violations(t, exprs(t.scan.Columns)) {
			b.refuse(t.scan, violation.If, violation.Then.(*plan.Fail).Err)
		}
	}
	names := func(o *catalog.Object, key uniqueKey) []int {
		return mapped(key.fields, func(i int) int { return o.Columns[i].ID })
	}
	for _, key := range uniqueKeys(table) {
		holds := slices.ContainsFunc(uniqueKeys(old), func(was uniqueKey) bool { return isSubset(names(old, was), names(table, key)) })
		if loosened || !holds {
			b.add(refusalOfRepeats(&layers{from: t.scan}, key.of(t.storedRow()), key.err))
		}
	}
	for _, key := range table.Table.ForeignKeys {
		if !slices.ContainsFunc(old.Table.ForeignKeys, func(was catalog.ForeignKey) bool { return reflect.DeepEqual(was, key) }) {
			b.refuseAnyOrphan(table, key, sqlerr.BadForeignValue)
		}
	}
}

func isSubset(part, whole []int) bool {
	return !slices.ContainsFunc(part, func(n int) bool { return !slices.Contains(whole, n) })
}
