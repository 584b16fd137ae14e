package duckdb

/*
#include <stdlib.h>

int duckdb_arrow_scan(void *connection, const char *name, void *stream);

// The Arrow C stream interface.
struct stream {
	void *get_schema, *get_next, *get_last_error;
	void (*release)(struct stream *);
};

static void release_stream(void *exported) {
	struct stream *s = exported;
	s->release(s);
	free(s);
}
*/
import "C"

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sqlerr"
)

var lentView = C.CString("lent")

// loan lets queries read batches where they lie. A table would copy them, and DuckDB frees no table
// before the end of its transaction.
//
// DuckDB reads Arrow only through a view that is not temporary, and a transaction neither writes to a
// second database nor sees later changes to one. So each view has a database of its own in memory,
// which another connection makes.
type loan struct {
	database string
	schema   *arrow.Schema
	stream   *cdata.CArrowArrayStream
	rows     []arrow.RecordBatch
	read     int
}

func (c *conn) Lend(table *plan.Table, rows []arrow.RecordBatch) error {
	if rows == nil {
		if c.loan != nil {
			c.loan.rows = nil
		}
		return c.run("DROP VIEW IF EXISTS " + table.Name)
	}
	packed, err := pack(table, rows)
	if err != nil {
		return err
	}
	if schema := packed[0].Schema(); c.loan == nil || !c.loan.schema.Equal(schema) {
		c.endLoan()
		if err := c.beginLoan(schema); err != nil {
			return err
		}
	}
	c.loan.rows = packed
	return c.run(fmt.Sprintf(
		"CREATE TEMPORARY VIEW %s AS SELECT packed.* FROM (SELECT CASE WHEN random() < 2 THEN packed END AS packed FROM %s.lent)",
		table.Name, c.loan.database))
}

// pack makes one column of whole rows. DuckDB trusts such a view to pick columns and to filter, and
// it does neither: hence this, and the call of random that no filter can pass.
func pack(table *plan.Table, rows []arrow.RecordBatch) ([]arrow.RecordBatch, error) {
	names := make([]string, len(table.Fields))
	for i, field := range table.Fields {
		names[i] = field.Name
	}
	var packed []arrow.RecordBatch
	for _, batch := range rows {
		for start := int64(0); start < batch.NumRows(); start += columnar.GroupRows {
			part, err := slice(batch, start, min(start+columnar.GroupRows, batch.NumRows()))
			if err != nil {
				return nil, err
			}
			column, err := array.NewStructArray(part.Columns(), names)
			if err != nil {
				return nil, err
			}
			schema := arrow.NewSchema([]arrow.Field{{Name: "packed", Type: column.DataType()}}, nil)
			packed = append(packed, array.NewRecordBatch(schema, []arrow.Array{column}, part.NumRows()))
		}
	}
	return packed, nil
}

func (c *conn) beginLoan(schema *arrow.Schema) error {
	c.loans++
	c.loan = &loan{database: fmt.Sprintf("loan_%d_%d", c.id, c.loans), schema: schema}
	c.loan.stream = (*cdata.CArrowArrayStream)(C.calloc(1, C.size_t(unsafe.Sizeof(*c.loan.stream))))
	cdata.ExportRecordReader(c.loan, c.loan.stream)
	return c.db.aside(func(other *conn) error {
		err := other.run(fmt.Sprintf("ATTACH ':memory:' AS %s; USE %[1]s", c.loan.database))
		if err == nil && C.duckdb_arrow_scan(other.handle.Ptr, lentView, unsafe.Pointer(c.loan.stream)) != 0 {
			return sqlerr.Internal.New("the engine refused a view of some rows")
		}
		return err
	})
}

func (c *conn) endLoan() {
	if c.loan != nil {
		_ = c.db.aside(func(other *conn) error { return other.run("DETACH " + c.loan.database) }) // It is logged.
		C.release_stream(unsafe.Pointer(c.loan.stream))
		c.loan = nil
	}
}

// aside works on a connection of its own.
func (db *database) aside(do func(*conn) error) error {
	other, err := db.connect()
	if err != nil {
		return err
	}
	return cmp.Or(do(other), other.Close())
}

// Schema rewinds, as DuckDB asks for it when it binds each statement that will scan the rows.
func (l *loan) Schema() *arrow.Schema {
	l.read = 0
	return l.schema
}

func (l *loan) Next() bool {
	l.read++
	return l.read <= len(l.rows)
}

func (l *loan) RecordBatch() arrow.RecordBatch { return l.rows[l.read-1] }
func (l *loan) Record() arrow.RecordBatch      { return l.RecordBatch() }
func (l *loan) Err() error                     { return nil }
func (l *loan) Retain()                        {}
func (l *loan) Release()                       {}
