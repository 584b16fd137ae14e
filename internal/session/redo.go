package session

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/lock"
	"terrarium/internal/spool"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sqlerr"
)

// redo ties a transaction to the engine's. That one has no savepoints, dies at any error and never
// sees later commits, so it may have to be abandoned and begun again from a log of the writes. The
// locks are held meanwhile, so the same writes leave the same rows. A cluster needs no replay.
type redo struct {
	log []func(context.Context) error
	// batches holds the rows that the log appends.
	batches *spool.Spool
	// unrepeatable says that the log would not leave the same rows after all.
	unrepeatable bool
	// loss is why a cluster could not undo part of the transaction, and so gave up all of it.
	loss error
	// begun says that the engine's transaction is open, and snapshot when it began.
	begun    bool
	snapshot uint64
	spoiled  bool
	// oneWrite lets the engine commit the request's only write by itself, which is quicker.
	oneWrite bool
	// filled holds the engine's names of the temporary tables that got rows.
	filled map[string]bool
}

// lost reports whether the engine's transaction is gone and can't be made again.
func (r *redo) lost() bool { return (r.unrepeatable || r.loss != nil) && !r.begun && len(r.log) > 0 }

// begin opens the engine's transaction, if it is not open, with all the writes so far.
func (s *Session) begin(ctx context.Context) error {
	tx := s.tx
	if tx.begun {
		return nil
	}
	if tx.lost() {
		return cmp.Or[error](tx.loss, sqlerr.Deadlock.New())
	}
	tx.snapshot = s.warehouse.versions.now()
	if err := s.conn.Begin(); err != nil {
		return err
	}
	tx.begun = true
	defer s.conn.Notices() // they were reported the first time
	for _, write := range tx.log {
		if err := write(ctx); err != nil {
			tx.spoiled = true
			return err
		}
	}
	return nil
}

// abandon rolls back the engine's transaction, and keeps the log.
func (s *Session) abandon() {
	if s.tx.begun {
		if err := s.conn.Rollback(); err != nil {
			slog.Warn("the engine could not roll back", "error", err)
		}
	}
	s.tx.begun, s.tx.spoiled = false, false
}

// refresh gives up a snapshot in which any of the locked objects is stale. An ACCESS lock asks too
// little to be worth a transaction that can't be replayed.
func (s *Session) refresh(locks []lock.Request) {
	if s.tx.unrepeatable {
		locks = slices.DeleteFunc(locks, func(l lock.Request) bool { return l.Severity == lock.Access })
	}
	if s.tx.begun && s.cluster == nil && s.warehouse.versions.changedSince(s.tx.snapshot, locks) {
		s.abandon()
	}
}

// write does something within the engine's transaction, and logs how to do it again.
func (s *Session) write(ctx context.Context, do func(context.Context) error) error {
	if s.tx.oneWrite {
		return do(ctx)
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	if err := do(ctx); err != nil {
		s.tx.spoiled = true
		return err
	}
	if s.cluster != nil {
		do = nil // It only counts, and must not keep its rows in memory.
	}
	s.tx.log = append(s.tx.log, do)
	return nil
}

func (s *Session) exec(ctx context.Context, statement plan.Statement) (count int64, err error) {
	switch x := statement.(type) {
	case *plan.Insert:
		statement = &plan.Insert{Table: x.Table, Rows: plan.Emptiness(s.unused.has).Simplified(x.Rows)}
		s.fill(x.Table)
	case *plan.CreateTable:
		s.unused.add(x.Table)
	case *plan.DropTable:
		s.unused.remove(x.Table)
	}
	err = s.write(ctx, func(ctx context.Context) (err error) {
		count, err = s.conn.Exec(ctx, statement)
		return err
	})
	return count, err
}

func (s *Session) load(ctx context.Context, table *plan.Table, rows arrow.RecordBatch) error {
	s.fill(table)
	return s.writeRows(ctx, []arrow.RecordBatch{rows}, func(ctx context.Context, rows []arrow.RecordBatch) error {
		return s.conn.Append(ctx, table, rows[0])
	})
}

func (s *Session) lend(ctx context.Context, table *plan.Table, rows []arrow.RecordBatch) error {
	return s.writeRows(ctx, rows, func(_ context.Context, rows []arrow.RecordBatch) error { return s.conn.Lend(table, rows) })
}

// writeRows is a write that takes rows. While the transaction stays open, they wait in a spool for a replay.
func (s *Session) writeRows(ctx context.Context, rows []arrow.RecordBatch, do func(context.Context, []arrow.RecordBatch) error) error {
	if !s.tx.open || s.cluster != nil {
		return s.write(ctx, func(ctx context.Context) error { return do(ctx, rows) })
	}
	log, first := s.tx.batches, s.tx.batches.Len()
	for _, batch := range rows {
		if err := log.Add(batch); err != nil {
			return err
		}
	}
	end := log.Len()
	return s.write(ctx, func(ctx context.Context) error {
		defer func() { rows = nil }()
		for at := first + len(rows); at < end; at++ {
			batch, err := log.At(at)
			if rows = append(rows, batch); err != nil {
				return err
			}
		}
		return do(ctx, rows)
	})
}

// fill comes before any row is added to a table.
func (s *Session) fill(table *plan.Table) {
	if s.unused.remove(table); table.Temporary {
		if s.tx.filled == nil {
			s.tx.filled = map[string]bool{}
		}
		s.tx.filled[table.Name] = true
	}
}

func (s *Session) query(ctx context.Context, q plan.Query, sink func(arrow.RecordBatch) error) error {
	return s.read(ctx, func() error { return s.conn.Query(ctx, q, sink) })
}

// read needs the engine's transaction only to see the writes so far.
func (s *Session) read(ctx context.Context, do func() error) error {
	if len(s.tx.log) > 0 {
		if err := s.begin(ctx); err != nil {
			return err
		}
	}
	err := do()
	s.tx.spoiled = err != nil
	return err
}
