package session

import (
	"context"

	"terrarium/internal/catalog"
	"terrarium/internal/lock"
	"terrarium/internal/protocol"
	"terrarium/internal/spool"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sqlerr"
)

// transaction is Teradata's transaction. A session always has one, which may be empty.
type transaction struct {
	state
	owner lock.Owner
	// changed holds the objects that it may have written.
	changed map[catalog.Key]bool
	redo
}

// state is the part of a transaction that undoing a request restores.
type state struct {
	// open says that the transaction outlasts the request.
	open bool
	// depth counts the BTs that await their ET.
	depth    int
	afterDDL bool
	// shared and local hold its changes to the warehouse's catalog and to the session's.
	shared, local catalog.Draft
}

type savepoint struct {
	of *transaction
	state
	logged       int
	unrepeatable bool
	// mark is a cluster's own savepoint.
	mark int
}

// reset ends the session's transaction and starts an empty one.
func (s *Session) reset() {
	if s.tx != nil {
		s.warehouse.locks.Release(&s.tx.owner)
		s.tx.batches.Close()
	}
	s.settings.TransactionBand = ""
	s.tx = &transaction{
		state:   state{shared: s.warehouse.catalog.Draft(), local: s.local.Draft()},
		changed: map[catalog.Key]bool{},
		redo:    redo{batches: spool.New(s.warehouse.options.SpoolDir)},
	}
}

// admit applies the rules on what may follow what, and counts BT and ET.
func (tx *transaction) admit(program *bind.Program, ansi bool) error {
	switch program.Result.Activity {
	case protocol.Null:
		return nil
	case protocol.Commit:
		tx.open = false
		return nil
	case protocol.EndTransaction:
		if tx.depth == 0 {
			return sqlerr.TooManyEnds.New()
		}
		tx.depth--
		tx.open = tx.depth > 0
		return nil
	case protocol.Abort:
		return nil
	}
	switch {
	case tx.afterDDL && ansi:
		return sqlerr.OnlyCommitAfterDDL.New()
	case tx.afterDDL:
		return sqlerr.OnlyEndAfterDDL.New()
	case program.Result.Activity == protocol.BeginTransaction:
		tx.depth++
		tx.open = true
	}
	tx.afterDDL = program.Defines
	return nil
}

func (tx *transaction) define(step bind.Define) {
	if step.Local {
		tx.local.Changes[step.Key] = step.Object
	} else {
		tx.shared.Changes[step.Key] = step.Object
	}
}

func (s *Session) savepoint() savepoint {
	tx := s.tx
	saved := savepoint{of: tx, state: tx.state, logged: len(tx.log), unrepeatable: tx.unrepeatable}
	if s.cluster != nil {
		saved.mark = s.cluster.Savepoint()
	}
	saved.shared, saved.local = tx.shared.Clone(), tx.local.Clone()
	return saved
}

// undoTo undoes one request. Locks stay, as on Teradata, while the transaction does.
func (s *Session) undoTo(saved savepoint) {
	if s.unused.forget(); !saved.open || saved.of != s.tx {
		s.rollback()
		return
	}
	if s.cluster != nil {
		if err := s.cluster.UndoTo(saved.mark); err != nil {
			s.tx.loss = err
			s.abandon()
		}
	} else if s.tx.spoiled || len(s.tx.log) > saved.logged {
		s.abandon()
	}
	s.tx.state, s.tx.log, s.tx.unrepeatable = saved.state, s.tx.log[:saved.logged], saved.unrepeatable
}

func (s *Session) rollback() {
	s.unused.forget()
	s.abandon()
	s.reset()
}

// commit makes the transaction durable, then visible, and only then lets waiting sessions go on.
func (s *Session) commit(ctx context.Context) error {
	tx := s.tx
	if tx.begun || len(tx.log) > 0 || len(tx.shared.Changes) > 0 {
		if err := s.begin(ctx); err != nil {
			return err
		}
		if err := s.conn.Commit(tx.shared.Changes.Records()); err != nil {
			s.rollback()
			return err
		}
	}
	s.warehouse.catalog.Apply(tx.shared.Changes)
	s.local.Apply(tx.local.Changes)
	s.warehouse.versions.advance(tx.changed)
	s.reset()
	return s.emptyTemporaryTables(tx.filled)
}

// emptyTemporaryTables carries out ON COMMIT DELETE ROWS.
func (s *Session) emptyTemporaryTables(filled map[string]bool) error {
	if len(filled) == 0 {
		return nil
	}
	emptied := func(o *catalog.Object) bool { return !o.Table.PreserveRows && filled[o.Table.Storage] }
	for _, table := range s.tx.local.Select(emptied) {
		// Unlike a DELETE, this sends a cluster nothing that could fail after the commit.
		for _, statement := range []plan.Statement{&plan.DropTable{Table: table.Stored()}, &plan.CreateTable{Table: table.Stored()}} {
			if _, err := s.conn.Exec(context.Background(), statement); err != nil {
				return err
			}
		}
	}
	return nil
}
