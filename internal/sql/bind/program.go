package bind

import (
	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/catalog"
	"terrarium/internal/lock"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// Program is one bound statement: the locks that it needs and the steps that carry it out.
type Program struct {
	// Result holds all that is known before the steps run.
	Result protocol.Result
	// Defines marks data definition, which must end its transaction.
	Defines bool
	Locks   []lock.Request
	Steps   []Step
	// Unrepeatable says that running the steps again on the same rows may leave other rows.
	Unrepeatable bool
	// Row is set if the statement only inserts one row of constants, and so can join a batch.
	Row     *Row
	Batched *Batched
	// Call is set for a CALL, whose steps only select one null and then the arguments.
	Call *Call
	// Cuts holds the text that is written to a shorter column, and would lose its end without an error.
	Cuts []Cut
}

// Cut is a value and the column that it is written to.
type Cut struct{ From, To expr.Value }

// Call is a procedure to run once its arguments are known.
type Call struct {
	Procedure *catalog.Object
	// Result describes the row of its INOUT and OUT values.
	Result protocol.Result
}

// Row is a value for each column of a table.
type Row struct {
	Table  *catalog.Object
	Values []types.Value
}

// Step is one thing that a session does for a statement.
type Step interface{ step() }

// Tally says which part of a statement's count a step's rows add to.
type Tally int

const (
	Uncounted Tally = iota
	Inserted
	Updated
	Deleted
)

type (
	// Exec changes the engine's tables.
	Exec struct {
		Statement plan.Statement
		Tally     Tally
	}
	// Check fails the statement if Query has a row.
	Check struct {
		Query plan.Query
		Err   *sqlerr.Error
		// FewestUpdated is how many rows the statement must have updated for Query to have one.
		FewestUpdated int64
	}
	// Load appends a batch to a table.
	Load struct {
		Table *plan.Table
		Rows  arrow.RecordBatch
	}
	// Lend makes a scratch table of a batch where it lies, or drops the table if there is none. There is
	// one such table at a time, and a statement may scan it once.
	Lend struct {
		Table *plan.Table
		Rows  []arrow.RecordBatch
	}
	// Keep is an Insert whose rows the transaction keeps, because a replay could not compute them again.
	Keep struct{ plan.Insert }
	// Otherwise takes further steps, under another activity, if no row has been counted so far.
	Otherwise struct {
		Activity protocol.Activity
		Steps    []Step
	}
	// Return adds the rows of a query to the result.
	Return struct{ Query plan.Query }
	// Answer adds rows that are known already to the result.
	Answer struct{ Rows [][]types.Value }
	// Define stores an object in the catalog, or drops the key if Object is nil. A Local object is
	// the session's own.
	Define struct {
		Key    catalog.Key
		Object *catalog.Object
		Local  bool
	}
	// Compile checks a procedure, and stores it in the catalog unless it has errors.
	Compile struct{ Procedure *catalog.Object }
	// Fire binds and runs a trigger's Actions for each of the Rows. Continues marks a further step of
	// the same firing.
	Fire struct {
		Rows      plan.Query
		Actions   []func(Env, []types.Value) ([]*Program, error)
		Continues bool
	}
	// Configure changes the session's settings.
	Configure func(*expr.Rules)
)

func (Exec) step()      {}
func (Check) step()     {}
func (Load) step()      {}
func (Lend) step()      {}
func (Keep) step()      {}
func (Otherwise) step() {}
func (Return) step()    {}
func (Answer) step()    {}
func (Define) step()    {}
func (Compile) step()   {}
func (Fire) step()      {}
func (Configure) step() {}
