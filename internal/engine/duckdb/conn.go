package duckdb

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	duck "github.com/duckdb/duckdb-go-bindings"

	"terrarium/internal/sql/emit"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sqlerr"
)

// fewRows is how many rows of a result may be held in memory whole.
const fewRows = 1000

type conn struct {
	db      *database
	id      int64
	handle  duck.Connection
	options duck.ArrowOptions
	// loan is the latest of so many loans.
	loan  *loan
	loans int

	mu      sync.Mutex
	notices []string
}

func (db *database) connect() (*conn, error) {
	c := &conn{db: db}
	if duck.Connect(db.handle, &c.handle) == duck.StateError {
		return nil, sqlerr.Internal.New("the engine refused a connection")
	}
	duck.ConnectionGetArrowOptions(c.handle, &c.options)
	var client duck.ClientContext
	duck.ConnectionGetClientContext(c.handle, &client)
	defer duck.DestroyClientContext(&client)
	c.id = int64(duck.ClientContextGetConnectionId(client))
	db.conns.Store(c.id, c)
	return c, nil
}

func (c *conn) Close() error {
	c.endLoan()
	c.db.conns.Delete(c.id)
	duck.DestroyArrowOptions(&c.options)
	duck.Disconnect(&c.handle)
	return nil
}

func (c *conn) Begin() error { return c.run("BEGIN") }

// Rollback may follow a failed commit, which has rolled back by itself.
func (c *conn) Rollback() error {
	if err := c.run("ROLLBACK"); !errors.Is(err, errNoTransaction) {
		return err
	}
	return nil
}

// run runs statements that must not be interrupted.
func (c *conn) run(sql string) error {
	_, err := c.exec(context.Background(), sql)
	return err
}

func (c *conn) Exec(ctx context.Context, s plan.Statement) (int64, error) {
	sql, err := emit.DuckDB.Statement(s)
	if err != nil {
		return 0, err
	}
	return c.exec(ctx, sql)
}

func (c *conn) exec(ctx context.Context, sql string) (changed int64, err error) {
	err = c.execute(ctx, sql, c.whole, func(result *duck.Result) error {
		changed = int64(duck.RowsChanged(result))
		return nil
	})
	return changed, err
}

func (c *conn) Query(ctx context.Context, q plan.Query, sink func(arrow.RecordBatch) error) error {
	sql, err := emit.DuckDB.Query(q)
	if err != nil {
		return err
	}
	if plan.HasAtMost(q, fewRows) {
		return c.execute(ctx, sql, c.whole, c.fetchInto(sink))
	}
	if !plan.IsOrdered(q) {
		// DuckDB runs the last stage of a streamed query on one thread, but that of a named one on all.
		sql = "WITH result AS MATERIALIZED (" + sql + ") FROM result"
	}
	return c.query(ctx, sql, sink)
}

func (c *conn) query(ctx context.Context, sql string, sink func(arrow.RecordBatch) error) error {
	return c.execute(ctx, sql, c.streamed, c.fetchInto(sink))
}

// A method runs a statement, and lends use its result.
type method func(sql string, use func(*duck.Result) error) error

func (c *conn) execute(ctx context.Context, sql string, run method, use func(*duck.Result) error) error {
	if ctx.Err() != nil {
		return sqlerr.Cancelled.New()
	}
	defer c.interruptOn(ctx)()
	return run(sql, use)
}

// whole holds the result in memory.
func (c *conn) whole(sql string, use func(*duck.Result) error) error {
	var result duck.Result
	defer duck.DestroyResult(&result)
	if duck.Query(c.handle, sql, &result) == duck.StateError {
		return c.translate(duck.ResultError(&result))
	}
	return use(&result)
}

// streamed keeps memory from growing with the result. It has to prepare, which doubles the cost of a small query.
func (c *conn) streamed(sql string, use func(*duck.Result) error) error {
	var prepared duck.PreparedStatement
	defer duck.DestroyPrepare(&prepared)
	if duck.Prepare(c.handle, sql, &prepared) == duck.StateError {
		return c.translate(duck.PrepareError(prepared))
	}
	var result duck.Result
	defer duck.DestroyResult(&result)
	if duck.ExecutePreparedStreaming(prepared, &result) == duck.StateError {
		return c.translate(duck.ResultError(&result))
	}
	return use(&result)
}

func (c *conn) fetchInto(sink func(arrow.RecordBatch) error) func(*duck.Result) error {
	return func(result *duck.Result) error {
		schema, err := c.resultSchema(result)
		for err == nil {
			chunk := duck.FetchChunk(*result)
			if chunk.Ptr == nil {
				if message := duck.ResultError(result); message != "" {
					return c.translate(message)
				}
				break
			}
			err = c.withBatch(chunk, schema, sink)
			duck.DestroyDataChunk(&chunk)
		}
		return err
	}
}

// interruptOn stops the connection's work when ctx ends, until the returned function is called.
func (c *conn) interruptOn(ctx context.Context) (release func()) {
	released, finished := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(finished)
		// DuckDB forgets an interrupt that comes just before a statement starts.
		for retry := time.Tick(10 * time.Millisecond); ; {
			duck.Interrupt(c.handle)
			select {
			case <-released:
				return
			case <-retry:
			}
		}
	})
	return func() {
		if close(released); !stop() {
			<-finished
		}
	}
}

func (c *conn) Append(ctx context.Context, table *plan.Table, rows arrow.RecordBatch) error {
	if ctx.Err() != nil {
		return sqlerr.Cancelled.New()
	}
	var appender duck.Appender
	defer duck.AppenderDestroy(&appender)
	check := func(state duck.State) error {
		if state == duck.StateError {
			defer duck.AppenderClear(appender)
			return c.translate(duck.AppenderError(appender))
		}
		return nil
	}
	if err := check(duck.AppenderCreate(c.handle, "", table.Name, &appender)); err != nil {
		return err
	}
	if err := c.eachChunk(rows, func(chunk duck.DataChunk) error { return check(duck.AppendDataChunk(appender, chunk)) }); err != nil {
		return err
	}
	return check(duck.AppenderFlush(appender))
}

func (c *conn) notice(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.notices, text) {
		c.notices = append(c.notices, strings.Clone(text))
	}
}

func (c *conn) Notices() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	notices := c.notices
	c.notices = nil
	return notices
}
