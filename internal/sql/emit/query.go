package emit

import (
	"fmt"
	"maps"
	"strconv"

	"terrarium/internal/sql/plan"
)

func (e *emitter) query(q plan.Query) string {
	switch q := q.(type) {
	case *plan.Select:
		return e.block(q)
	case *plan.Union:
		return join(q.Branches, " UNION ALL ", func(branch plan.Query) string { return "(" + e.query(branch) + ")" })
	case *plan.Values:
		return "VALUES " + list(q.Rows, func(row []plan.Expr) string { return e.pick("(", "ROW(") + list(row, e.expr) + ")" })
	case *plan.With:
		return e.with(q)
	}
	panic(fmt.Sprintf("cannot emit %T", q))
}

func (e *emitter) block(s *plan.Select) string {
	if e.Decorrelates { // a domain spells an outer source again, whose columns must then mean what they did
		defer func(outer map[*plan.Column]string) { e.references = outer }(maps.Clone(e.references))
	}
	if e.trino {
		s = e.restated(s)
	} else {
		s = merged(s)
	}
	from := e.source(s.From) // first, because it names the columns
	text := "SELECT "
	if s.Distinct {
		text += "DISTINCT "
	}
	if len(s.Items) == 0 {
		text += "1"
	}
	text += list(s.Items, func(item plan.Item) string { return e.item(item.Expr) + " AS " + e.columnAlias(item.Column) })
	text += clause("FROM", from) + clause("WHERE", e.expr(s.Where)) + e.groupBy(s) + e.orderBy(s.OrderBy)
	if s.Limit != nil {
		text += " LIMIT " + strconv.FormatInt(*s.Limit, 10)
	}
	return text
}

// item gives a field that is stored in a wider type its own again. Elsewhere a cast would only keep
// Trino from skipping files by the field's values.
func (e *emitter) item(x plan.Expr) string {
	column, _ := x.(*plan.Column)
	if t, widened := e.widened[e.references[column]]; widened {
		return "CAST(" + e.expr(x) + " AS " + e.Type(t) + ")"
	}
	return e.expr(x)
}

// over spells an expression over a source that is no block's.
func (e *emitter) over(from plan.Source, x plan.Expr) string {
	if e.Decorrelates {
		x = decorrelator(from).Expr(x)
	}
	return e.expr(x)
}

func (e *emitter) groupBy(s *plan.Select) string {
	if s.Sets == nil {
		return clause("GROUP BY", list(s.GroupBy, e.key))
	}
	key := func(i int) string { return e.key(s.GroupBy[i]) }
	return " GROUP BY GROUPING SETS (" + list(s.Sets, func(set []int) string { return "(" + list(set, key) + ")" }) + ")"
}

func (e *emitter) source(s plan.Source) string {
	switch s := s.(type) {
	case nil:
		return ""
	case *plan.Scan:
		return e.scan(s)
	case *plan.Named:
		return e.alias(s.Name, s.Name.Hint) + e.renamed(s.Columns)
	case *plan.Unnest:
		return "unnest(" + e.expr(s.List) + ") WITH ORDINALITY" + e.renamed([]*plan.Column{s.Element, s.Position})
	case *plan.Join:
		if e.trino {
			return e.joinOnTrino(s)
		}
		return e.join(s, "")
	case *plan.Select:
		if from, renamed := e.renamedSource(s); renamed {
			return from
		}
		return "(" + e.block(s) + ") AS " + e.introduce(s.Outputs())
	case plan.Query:
		return "(" + e.query(s) + ")" + e.renamed(s.Outputs())
	}
	panic(fmt.Sprintf("cannot emit %T", s))
}

// join spells a join, with a keyword before its right side.
func (e *emitter) join(j *plan.Join, keyword string) string {
	if u, ok := j.Right.(*plan.Unnest); ok && j.Kind == plan.Cross && !e.trino {
		if rows, ok := j.Left.(plan.Query); ok {
			return e.spread(rows, u)
		}
	}
	left, right := e.source(j.Left), e.source(j.Right)
	if _, nested := j.Right.(*plan.Join); nested {
		right = "(" + right + ")"
	}
	both := &plan.Join{Kind: plan.Cross, Left: j.Left, Right: j.Right}
	return left + " " + string(j.Kind) + " JOIN " + keyword + right + clause("ON", e.over(both, j.On))
}

func (e *emitter) scan(s *plan.Scan) string {
	alias := e.sourceAlias("t")
	e.introduceFields(s, alias)
	return e.table(s.Table) + " AS " + alias
}

func (e *emitter) introduceFields(s *plan.Scan, alias string) {
	e.references[s.RowID] = alias + ".rowid"
	for i, field := range s.Table.Fields {
		reference := alias + "." + field.Name
		if e.references[s.Columns[i]] = reference; e.trino && e.FieldType(field.Type) != e.Type(field.Type) {
			e.widened[reference] = field.Type
		}
	}
	if e.trino {
		e.references[s.RowID] = noRowID
	}
}

// introduce names a source, and makes its columns known under that name.
func (e *emitter) introduce(columns []*plan.Column) string {
	alias := e.sourceAlias("q")
	for _, column := range columns {
		e.references[column] = alias + "." + e.columnAlias(column)
	}
	return alias
}

// renamed introduces a source whose columns are named by position.
func (e *emitter) renamed(columns []*plan.Column) string {
	return " AS " + e.introduce(columns) + " (" + list(columns, e.columnAlias) + ")"
}
