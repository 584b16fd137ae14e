package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/lock"
	"terrarium/internal/protocol"
	"terrarium/internal/spool"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sqlerr"
)

var transactionControl = []protocol.Activity{protocol.BeginTransaction, protocol.EndTransaction, protocol.Commit}

// run carries out one statement.
func (s *Session) run(ctx context.Context, program *bind.Program) (protocol.Result, error) {
	result := program.Result
	if s.cascade > 0 && (program.Defines || slices.Contains(transactionControl, result.Activity)) {
		return result, sqlerr.NotInTrigger.New()
	}
	if err := s.tx.admit(program, s.settings.ANSI); err != nil {
		return result, err
	}
	for _, l := range program.Locks {
		if l.Severity >= lock.Write {
			s.tx.changed[l.Key] = true
		}
	}
	if len(result.Columns) > 0 {
		result.Rows = spool.New(s.warehouse.options.SpoolDir)
	}
	err := s.steps(ctx, program.Steps, &result)
	remark(&result, s.conn.Notices())
	s.tx.unrepeatable = s.tx.unrepeatable || err == nil && program.Unrepeatable
	return result, err
}

func (s *Session) steps(ctx context.Context, steps []bind.Step, result *protocol.Result) error {
	for _, step := range steps {
		if err := s.step(ctx, step, result); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) step(ctx context.Context, step bind.Step, result *protocol.Result) error {
	switch step := step.(type) {
	case bind.Exec:
		count, err := s.exec(ctx, step.Statement)
		tally(result, step.Tally, count)
		return err
	case bind.Check:
		return s.check(ctx, step, result.Updated)
	case bind.Load:
		return s.load(ctx, step.Table, step.Rows)
	case bind.Lend:
		return s.lend(ctx, step.Table, step.Rows)
	case bind.Keep:
		return s.keep(ctx, step.Insert)
	case bind.Otherwise:
		if result.Count > 0 {
			return nil
		}
		result.Activity = step.Activity
		return s.steps(ctx, step.Steps, result)
	case bind.Return:
		return s.query(ctx, step.Query, func(batch arrow.RecordBatch) error { return addRows(result, batch) })
	case bind.Answer:
		return addRows(result, columnar.BatchOf(result.Columns, step.Rows...))
	case bind.Explain:
		return s.explain(ctx, step, result)
	case bind.Define:
		s.tx.define(step)
		return nil
	case bind.Compile:
		return s.compile(step.Procedure, result)
	case bind.Fire:
		return s.fire(ctx, step, result)
	case bind.AbortSession:
		s.warehouse.Abort(ctx, protocol.AbortSession(step), s.settings.User)
		return nil
	case bind.Configure:
		step(&s.settings)
		return nil
	}
	panic(fmt.Sprintf("unknown step %T", step))
}

func tally(result *protocol.Result, part bind.Tally, count int64) {
	switch part {
	case bind.Uncounted:
		return
	case bind.Inserted:
		result.Inserted += count
	case bind.Updated:
		result.Updated += count
	case bind.Deleted:
		result.Deleted += count
	}
	result.Count += count
}

func addRows(result *protocol.Result, batch arrow.RecordBatch) error {
	result.Count += batch.NumRows()
	return result.Rows.(*spool.Spool).Add(batch)
}

func (s *Session) check(ctx context.Context, check bind.Check, updated int64) error {
	if updated < check.FewestUpdated || plan.Emptiness(s.unused.has).Source(check.Query) {
		return nil
	}
	violated := false
	err := s.query(ctx, check.Query, func(batch arrow.RecordBatch) error {
		violated = violated || batch.NumRows() > 0
		return nil
	})
	if err == nil && violated {
		return check.Err
	}
	return err
}

// keep takes a query's rows through Go, so that the log has them and not the query.
func (s *Session) keep(ctx context.Context, insert plan.Insert) error {
	rows := spool.New(s.warehouse.options.SpoolDir)
	defer rows.Close()
	if err := s.query(ctx, insert.Rows, rows.Add); err != nil {
		return err
	}
	for i := range rows.Len() {
		batch, err := rows.At(i)
		if err != nil {
			return err
		}
		if err := s.load(ctx, insert.Table, batch); err != nil {
			return err
		}
	}
	return nil
}

// writesOnceAndLast reports whether the steps are atomic without a transaction of the engine's.
func writesOnceAndLast(steps []bind.Step) bool {
	written := false
	for _, step := range steps {
		switch step := step.(type) {
		case bind.Check, bind.Exec:
			if written {
				return false
			}
			_, written = step.(bind.Exec)
		case bind.Define:
			if !step.Local {
				return false
			}
		default:
			return false
		}
	}
	return true
}
