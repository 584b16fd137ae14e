package emit

import (
	"fmt"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Dialect is the SQL of one engine. An engine may set the exported fields of its own copy.
type Dialect struct {
	// TableName spells a table's name. If it is nil, names stand unqualified.
	TableName func(*plan.Table) string
	// IsHeard reports whether the engine has the text of a plan.Notice, so that Trino need not raise it.
	IsHeard func(text string) bool
	// Decorrelates restates correlated subqueries in the one form that Trino is sure to run. That reads
	// the outer rows twice, so it is for those that Trino has refused.
	Decorrelates bool
	// Plain leaves out what is there only for DuckDB's speed, such as Go functions that have a stand-in.
	Plain bool
	// Computed holds what reads the rows of each named query that was Uncomputed.
	Computed map[*plan.Name]plan.Query

	trino bool
}

// The dialects.
var (
	DuckDB = Dialect{}
	Trino  = Dialect{Plain: true, trino: true}
)

// Query spells a query. The error is a sqlerr.NotSupported that names what the dialect lacks.
func (d Dialect) Query(q plan.Query) (string, error) {
	e := newEmitter(d)
	e.learn(q)
	return e.result(e.query(q))
}

// Statement spells a statement, and fails as Query does.
func (d Dialect) Statement(s plan.Statement) (string, error) {
	e := newEmitter(d)
	return e.result(e.statement(s))
}

// Either spells a plan.Query or a plan.Statement.
func (d Dialect) Either(queryOrStatement any) (string, error) {
	if q, ok := queryOrStatement.(plan.Query); ok {
		return d.Query(q)
	}
	return d.Statement(queryOrStatement.(plan.Statement))
}

var valueTypes = map[types.Kind]string{
	types.ByteInt:  "TINYINT",
	types.SmallInt: "SMALLINT",
	types.Integer:  "INTEGER",
	types.BigInt:   "BIGINT",
	types.Float:    "DOUBLE",
	types.Char:     "VARCHAR",
	types.VarChar:  "VARCHAR",
	types.CLOB:     "VARCHAR",
	types.JSON:     "VARCHAR",
	types.XML:      "VARCHAR",
	types.Date:     "DATE",
	types.Interval: "BIGINT",
	types.Boolean:  "BOOLEAN",
}

// Type spells the engine's type for a value of t, which is the type that a query's result has.
func (d Dialect) Type(t types.Type) string { return d.spellType(t, d.Type) }

// FieldType spells the engine's type for a table's field. Iceberg has no small integers.
func (d Dialect) FieldType(t types.Type) string {
	if d.trino && (t.Kind == types.ByteInt || t.Kind == types.SmallInt) {
		t.Kind = types.Integer
	}
	return d.spellType(t, d.FieldType)
}

func (d Dialect) spellType(t types.Type, part func(types.Type) string) string {
	pair := func(a, b types.Kind) string {
		return fmt.Sprintf("%s(a %s, b %s)", d.pick("STRUCT", "ROW"), part(types.Type{Kind: a}), part(types.Type{Kind: b}))
	}
	switch t.Kind {
	case types.Decimal, types.Number:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case types.Byte, types.VarByte, types.BLOB:
		return d.pick("BLOB", "VARBINARY")
	case types.Time:
		return d.pick("TIME", "TIME(6)")
	case types.Timestamp:
		return d.pick("TIMESTAMP", "TIMESTAMP(6)")
	case types.TimeTZ:
		return pair(types.Time, types.SmallInt)
	case types.TimestampTZ:
		return pair(types.Timestamp, types.SmallInt)
	case types.Period:
		return pair(t.Element, t.Element)
	}
	return valueTypes[t.Kind]
}

func (d Dialect) pick(duckDB, trino string) string {
	if d.trino {
		return trino
	}
	return duckDB
}

func (d Dialect) table(t *plan.Table) string {
	if d.TableName == nil {
		return t.Name
	}
	return d.TableName(t)
}
