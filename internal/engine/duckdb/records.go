package duckdb

import (
	"context"
	"errors"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"terrarium/internal/engine"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// The catalog's table is a log, because a statement that deleted a record would cost as much as the
// definition itself. The last row of a key counts, unless its record is empty.
const (
	latestRecords = "SELECT key, arg_max(record, rowid) AS latest FROM terrarium_catalog GROUP BY key HAVING latest <> ''"
	dropOutdated  = `DELETE FROM terrarium_catalog WHERE rowid NOT IN (
		SELECT max(rowid) FROM terrarium_catalog GROUP BY key HAVING arg_max(record, rowid) <> '')`
	// tidyEvery is how many records are logged before the outdated are dropped.
	tidyEvery = 2000
)

var (
	catalogTable   = &plan.Table{Name: "terrarium_catalog"}
	catalogColumns = []types.Column{{Type: types.Of(types.CLOB)}, {Type: types.Of(types.CLOB)}}
)

func (db *database) Records(ctx context.Context) (engine.Records, error) { return db.own.records(ctx) }

func (c *conn) Snapshot(ctx context.Context) (engine.Records, error) {
	if err := c.Begin(); err != nil {
		return nil, err
	}
	return c.records(ctx)
}

func (c *conn) records(ctx context.Context) (engine.Records, error) {
	records := engine.Records{}
	err := c.query(ctx, latestRecords, func(batch arrow.RecordBatch) error {
		keys, texts := batch.Column(0).(*array.String), batch.Column(1).(*array.String)
		for i := range keys.Len() {
			records[strings.Clone(keys.Value(i))] = strings.Clone(texts.Value(i))
		}
		return nil
	})
	return records, err
}

func (c *conn) Commit(changes engine.Records) error {
	if len(changes) > 0 {
		rows := columnar.NewBuilder(catalogColumns)
		for key, record := range changes {
			rows.Append(key, record)
		}
		if err := c.Append(context.Background(), catalogTable, rows.Batch()); err != nil {
			return err
		}
	}
	if err := c.run("COMMIT"); err != nil && !errors.Is(err, errCommitted) {
		return err
	}
	if logged := c.db.logged.Add(int64(len(changes))); logged >= tidyEvery && c.db.logged.CompareAndSwap(logged, 0) {
		_ = c.run(dropOutdated) // It is logged, and the next will do its work.
	}
	return nil
}
