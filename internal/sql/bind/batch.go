package bind

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"terrarium/internal/protocol"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// An UPDATE, a DELETE or an upsert that finds its rows by a key does the same for many rows of
// parameters at once as for each in turn, so long as no key repeats among them.

// fewestChanged is the number of rows of parameters from which one set operation is quicker.
const fewestChanged = 16

// Batched marks a program that stands for a statement for each of so many rows of parameters. It
// returns the index of each that found rows, and their count. The others have the activity Unmatched.
type Batched struct {
	Rows      int
	Unmatched protocol.Result
}

// keyedChange is a change whose parameters are the columns of a scan.
type keyedChange struct {
	*target
	params *plan.Scan
	where  plan.Expr
	// set is nil in a DELETE, and into and inserted in all but an upsert.
	set      []assignment
	into     *target
	inserted []*expr.Value
	// stored and sought are the two sides of each equality that finds the rows.
	stored, sought []plan.Expr
}

// ChangesEachRow reports whether a request is one UPDATE, DELETE or upsert, and so has one result
// for each row of its parameters.
func ChangesEachRow(request *syntax.Request) bool {
	return len(request.Statements) == 1 && !request.Explain && request.Locks == nil &&
		(is[*syntax.Update](request.Statements[0]) || is[*syntax.Delete](request.Statements[0]))
}

// eachRow binds a request for each of so many rows of parameters, and for several at once where it can.
func (env *Env) eachRow(in Input, rows int) (programs []*Program) {
	text := source{text: in.Text, root: in.Tree}
	var starts []int
	if rows >= fewestChanged && ChangesEachRow(in.Tree) && !in.Describe {
		starts, _ = env.binder(text).stretches(in) // Any error comes again below, with its place.
	}
	from, b := 0, env.binder(text)
	for _, to := range append(starts, rows) {
		if starts != nil && to-from >= fewestChanged {
			programs, from = append(programs, env.binder(text).changeRows(in, from, to)), to
		}
		for ; from < to; from++ {
			programs = append(programs, env.request(in.Tree, source{text: in.Text, hidden: in.NoSource, params: b.rowParameters(in, from)})...)
		}
	}
	return programs
}

// stretches returns where each run of rows with no repeated key starts, or nil if none can be joined.
// A row whose key is null or faulty is a run of its own.
func (b *binder) stretches(in Input) (starts []int, err error) {
	defer sqlerr.Catch(&err)
	c, ok := b.keyedChange(in, plan.NewScan(scratchTable(in.Params.Columns)))
	if !ok || !b.isOrderless(c) {
		return nil, nil
	}
	keyOf, ok := b.keyReader(c)
	if !ok {
		return nil, nil
	}
	seen, plain := map[string]bool{}, false
	for row := range int(in.Params.Rows.NumRows()) {
		key := keyOf(columnar.RowAt(in.Params.Rows, row))
		if !plain || key == "" || seen[key] {
			starts, seen = append(starts, row), map[string]bool{}
		}
		seen[key], plain = true, key != ""
	}
	return starts, nil
}

// keyedChange binds a request's statement, and reports whether that reads no other table.
func (b *binder) keyedChange(in Input, params *plan.Scan) (c keyedChange, ok bool) {
	b.params = b.parameters(in, exprs(params.Columns[:len(in.Params.Columns)]))
	x := asUpdate(in.Tree.Statements[0])
	t, s := b.writing(in.Tree.Statements[0], x.Table, x.From)
	c = keyedChange{target: t, params: params}
	if x.Set != nil {
		c.set = s.assignments(t, x.Set)
	}
	c.where = op.And(t.visible, s.filter(x.Where))
	if x.Else != nil {
		c.into, c.inserted = s.elseValues(t, x, c.set)
	}
	for _, term := range op.Conjuncts(c.where) {
		stored, sought, equates := op.Equated(term)
		if equates && t.isUsedBy(sought) {
			stored, sought = sought, stored
		}
		if equates && !t.isUsedBy(sought) && !op.IsConst(sought) && c.isSteadyKey(stored) {
			c.stored, c.sought = append(c.stored, stored), append(c.sought, sought)
		}
	}
	readsMore := syntax.Has(in.Tree.Statements[0], func(node syntax.Node) bool {
		_, isQuery := node.(syntax.Query)
		return isQuery
	})
	return c, c.stored != nil && s.from == nil && x.Cursor == "" && !readsMore
}

// usedFields lists the table's columns that any of the expressions uses.
func (t *target) usedFields(used ...plan.Expr) []int {
	columns := map[*plan.Column]bool{}
	noteColumns(columns, used...)
	return slices.DeleteFunc(indexes(len(t.scan.Columns)), func(i int) bool { return !columns[t.scan.Columns[i]] })
}

func (c keyedChange) assigns(fields []int) bool {
	return slices.ContainsFunc(c.set, func(a assignment) bool { return slices.Contains(fields, a.field) })
}

// isSteadyKey reports whether e stands for one column that is not assigned, and is alike in duplicate rows.
func (c keyedChange) isSteadyKey(e plan.Expr) bool {
	fields := c.usedFields(e)
	if len(fields) != 1 || c.assigns(fields) || plan.Uses(e, c.params.Columns...) {
		return false
	}
	column := c.row.columns[fields[0]]
	return !column.Type.IsText() || plan.Equal(e, expr.Key(column))
}

// isOrderless reports whether nothing that happens under one key can bear on what happens under another.
func (b *binder) isOrderless(c keyedChange) bool {
	found := c.usedFields(c.stored...)
	spansKeys := func(key uniqueKey) bool {
		return c.assigns(key.fields) && slices.ContainsFunc(found, func(i int) bool { return !slices.Contains(key.fields, i) })
	}
	for _, key := range b.children(c.table) {
		if c.assigns(mapped(key.ParentColumns, c.table.ColumnIndex)) {
			return false
		}
	}
	return len(b.triggersOn(c.table)) == 0 && !referencesItself(c.table) && !slices.ContainsFunc(uniqueKeys(c.table), spansKeys) &&
		(c.inserted == nil || !c.assigns(c.usedFields(c.where)) && !slices.ContainsFunc(found, func(i int) bool { return c.inserted[i] == nil }))
}

// keyReader returns a function that spells the key that a row of parameters seeks. That is empty if
// the key is null or faulty, or if an upsert would insert another.
func (b *binder) keyReader(c keyedChange) (_ func(params []types.Value) string, ok bool) {
	sound := op.And(mapped(c.sought, op.NotNull)...)
	if c.inserted != nil {
		inserted := plan.Rewriter(func(e plan.Expr) plan.Expr {
			if field := slices.IndexFunc(c.scan.Columns, func(column *plan.Column) bool { return e == column }); field >= 0 {
				return b.assign(c.target, field, *c.inserted[field])
			}
			return nil
		})
		for i, stored := range c.stored {
			sound = op.And(sound, op.Eq(inserted.Expr(stored), c.sought[i]))
		}
	}
	programs := make([]op.Program, 1+len(c.sought))
	for i, e := range append([]plan.Expr{sound}, c.sought...) {
		if programs[i], ok = op.Compile(e, c.params.Columns, func(string) {}); !ok {
			return nil, false
		}
	}
	return func(params []types.Value) (key string) {
		for i, program := range programs {
			value, err := program(params)
			if err != nil || i == 0 && value != true {
				return ""
			}
			key += types.Identity(value) + "\x00"
		}
		return key
	}, true
}

// changeRows binds a change for a stretch of its parameters.
func (b *binder) changeRows(in Input, from, to int) *Program {
	columns, numbers := append(slices.Clip(in.Params.Columns), numberColumn), mapped(indexes(to-from), func(i int) int64 { return int64(i) })
	values := slices.Concat(in.Params.Rows.NewSlice(int64(from), int64(to)).Columns(), []arrow.Array{columnar.BigInts(numbers)})
	params := b.loaded(columns, array.NewRecordBatch(columnar.Schema(columns), values, int64(to-from)), true)
	c, _ := b.keyedChange(in, params)

	number := params.Columns[len(columns)-1]
	counts := &plan.Select{From: &plan.Join{Kind: plan.Inner, Left: c.scan, Right: params, On: c.where}, GroupBy: []plan.Expr{number}}
	counts.Add("number", number)
	counts.Add("found", op.CountRows())
	b.add(Return{counts})
	b.program.Result.Columns = []types.Column{numberColumn, numberColumn}
	if c.set == nil {
		b.does(protocol.Delete)
		b.remove(c.target, params, c.where)
	} else {
		b.does(protocol.Update)
		b.change(c.target, params, c.where, c.set)
	}
	b.program.Batched = &Batched{Rows: to - from, Unmatched: protocol.Result{Activity: b.program.Result.Activity}}
	if c.inserted != nil {
		unmatched := layers{from: &plan.Join{Kind: plan.Anti, Left: params, Right: c.scan, On: c.where}}
		b.store(insertion{target: c.into, source: unmatched, given: c.inserted})
		b.program.Batched.Unmatched = protocol.Result{Activity: protocol.Insert, Count: 1}
	}
	return b.finish()
}
