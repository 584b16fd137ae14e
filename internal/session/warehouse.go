// Package session runs requests on a warehouse: it binds them, takes their locks, and keeps the
// transactions that engines lack or get wrong for us.
package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"terrarium/internal/catalog"
	"terrarium/internal/dictionary"
	"terrarium/internal/engine"
	"terrarium/internal/lock"
	"terrarium/internal/querylog"
)

// Options describe a warehouse to its sessions.
type Options struct {
	Name string
	// Lossy restores Teradata's silent cutting of loaded text and exported lines.
	Lossy bool
	// SpoolDir is where large results spill; empty means the system's folder for temporary files.
	SpoolDir string
	// Memory is the bytes that the whole server may use, or 0 if it has no limit of its own.
	Memory int64
	// MaxSessions is how many may be logged on at once; 0 means any number.
	MaxSessions int
}

// Warehouse is an engine with its catalog and locks. It is a protocol.Warehouse.
type Warehouse struct {
	options      Options
	engine       engine.Engine
	catalog      *catalog.Catalog
	locks        lock.Table
	versions     versions
	logons       atomic.Int64
	unusedTables sync.Map
	// guard is nil until the warehouse is secured for a network.
	guard             *Guard
	roster            roster
	queries           querylog.Log
	admitted, refused atomic.Int64
}

// Open reads the catalog in db, or starts one. The warehouse owns db from then on.
func Open(db engine.Engine, options Options) (*Warehouse, error) {
	objects, err := readCatalog(db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Warehouse{options: options, engine: db, catalog: withDictionary(objects)}, nil
}

func withDictionary(objects []*catalog.Object) *catalog.Catalog {
	return catalog.New(append(dictionary.Objects(), objects...)...)
}

func readCatalog(db engine.Engine) ([]*catalog.Object, error) {
	records, err := db.Records(context.Background())
	if err != nil {
		return nil, err
	}
	if len(records) > 0 {
		return catalog.Decode(records)
	}
	conn, err := db.Connect()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := conn.Begin(); err != nil {
		return nil, err
	}
	return nil, conn.Commit(catalog.FirstRecords())
}

// Works is false once the warehouse can do no more until it is opened again.
func (w *Warehouse) Works() bool {
	fallible, ok := w.engine.(engine.Fallible)
	return !ok || !fallible.Failed()
}

// Close closes the engine. Every session must have been closed.
func (w *Warehouse) Close() error { return w.engine.Close() }

// versions tells whether an object has changed since a moment. An engine's transaction keeps the
// snapshot that it began with, so a table that it locks later may be stale in it.
type versions struct {
	mu      sync.Mutex
	commits uint64
	latest  map[catalog.Key]uint64
}

func (v *versions) now() uint64 {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.commits
}

func (v *versions) advance(changed map[catalog.Key]bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.latest == nil {
		v.latest = map[catalog.Key]uint64{}
	}
	v.commits++
	for key := range changed {
		v.latest[key] = v.commits
	}
}

func (v *versions) changedSince(moment uint64, locks []lock.Request) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(locks, func(l lock.Request) bool { return v.latest[l.Key] > moment })
}
