package session

import (
	"context"
	"sync/atomic"

	"terrarium/internal/catalog"
	"terrarium/internal/engine"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/syntax"
)

// Session is one logon. It is a protocol.Session.
type Session struct {
	warehouse *Warehouse
	conn      engine.Conn
	// cluster is conn if that is an engine.Cluster, and else nil.
	cluster  engine.Cluster
	info     protocol.Info
	settings expr.Rules
	// local holds the volatile tables, and the instances of global temporary ones.
	local  *catalog.Catalog
	tx     *transaction
	unused *unusedTables
	// locking tells others that the session is asking for locks.
	locking atomic.Bool
	// cascade counts the triggers that are running within each other.
	cascade  int
	adoption adoption
}

// Info describes the session.
func (s *Session) Info() protocol.Info { return s.info }

// Run carries out requests up to the first that fails.
func (s *Session) Run(ctx context.Context, requests ...protocol.Request) ([]protocol.Reply, error) {
	var done replies
	for len(requests) > 0 && !done.failed() {
		if inserts := leadingInserts(requests); inserts != nil {
			s.runInserts(ctx, inserts, &done)
			requests = requests[len(inserts):]
			continue
		}
		run := packs(requests[0])
		s.runSeries(ctx, run, 0, run.count, &done)
		requests = requests[1:]
	}
	return done, nil
}

// Close rolls back what is open. The engine drops the temporary tables with the connection.
func (s *Session) Close() error {
	s.rollback()
	return s.conn.Close()
}

// binding compiles a request. It may be called again if the catalog changes meanwhile.
type binding = func(bind.Env) ([]*bind.Program, error)

// parse reads a request once, and returns its binding for any rows of parameters.
func parse(request protocol.Request) (tree *syntax.Request, with func(*protocol.Batch) binding) {
	tree, err := syntax.Parse(request.SQL)
	return tree, func(params *protocol.Batch) binding {
		return func(env bind.Env) ([]*bind.Program, error) {
			if err != nil {
				return nil, err
			}
			return bind.Request(env, bind.Input{Text: request.SQL, Tree: tree, Params: params, Describe: request.Describe, NoSource: request.NoSource})
		}
	}
}
