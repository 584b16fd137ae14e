// Package duckdb is the embedded engine: one DuckDB file for a warehouse's rows and its catalog.
package duckdb

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	duck "github.com/duckdb/duckdb-go-bindings"

	"terrarium/internal/engine"
)

// The engine runs only what the emitter wrote. Should that ever fail, it still reaches no file.
// With delim_join_as_cte, planning takes minutes for a hundred correlated subqueries.
const setUp = `
	CREATE TABLE IF NOT EXISTS terrarium_catalog (key VARCHAR, record VARCHAR);
	PRAGMA disable_checkpoint_on_shutdown;
	SET autoinstall_known_extensions = false;
	SET autoload_known_extensions = false;
	SET GLOBAL delim_join_as_cte = false;
	SET enable_external_access = false;
	SET lock_configuration = true`

const (
	// threadMemory is what DuckDB needs for each thread before it can spill.
	threadMemory = 256 << 20
	// longestLog is the size at which the log of commits is folded into the file, which rewrites each
	// changed column. Until then the changes also take memory.
	longestLog = 256 << 20
)

type database struct {
	handle duck.Database
	// own serves the engine itself: the catalog's first reading, and the hosted functions.
	own *conn
	// conns finds a connection by DuckDB's id for it, for notices.
	conns sync.Map
	// logged counts the catalog's records since the outdated were dropped.
	logged atomic.Int64
	// used says that a connection was given out. A file that was only opened and refused stays as it is.
	used atomic.Bool
	// failed says that DuckDB has given the database up, as it does when a checkpoint finds no room.
	failed atomic.Bool
}

// Open opens the DuckDB file at path, creating it if need be. An empty path keeps all in memory.
func Open(path string) (engine.Engine, error) { return OpenWithin(path, 0) }

// OpenWithin is Open for an engine that spills to disk what does not fit in so many bytes of memory.
// With 0 it may use 80% of the machine's.
func OpenWithin(path string, memory int64) (engine.Engine, error) {
	var config duck.Config
	duck.CreateConfig(&config)
	defer duck.DestroyConfig(&config)
	if memory > 0 {
		duck.SetConfig(config, "memory_limit", fmt.Sprint(memory, " bytes"))
		duck.SetConfig(config, "threads", fmt.Sprint(min(int64(runtime.GOMAXPROCS(0)), max(memory/threadMemory, 1))))
	}
	duck.SetConfig(config, "checkpoint_threshold", fmt.Sprint(min(longestLog, cmp.Or(memory/8, longestLog)), " bytes"))
	db := &database{}
	if err := db.open(path, config); err != nil {
		return nil, err
	}
	if err := db.start(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *database) start() (err error) {
	if db.own, err = db.connect(); err != nil {
		return err
	}
	if err := db.hostFunctions(); err != nil {
		return err
	}
	return db.own.run(setUp)
}

func (db *database) Connect() (engine.Conn, error) {
	db.used.Store(true)
	return db.connect()
}

func (db *database) Failed() bool { return db.failed.Load() }

func (db *database) Close() (err error) {
	if db.used.Load() && !db.Failed() {
		if db.logged.Load() > 0 {
			err = db.own.run(dropOutdated)
		}
		err = errors.Join(err, db.own.run("CHECKPOINT"))
	}
	if db.own != nil {
		db.own.Close()
	}
	duck.Close(&db.handle)
	return err
}
