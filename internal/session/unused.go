package session

import (
	"sync"

	"terrarium/internal/sql/plan"
)

// unusedTables is a session's knowledge of the tables that it has made and nobody has added to. A job
// fills most tables just after making them, and need not search those for duplicates.
type unusedTables struct {
	// makers is shared by all sessions. It finds, by a table's name, the one that knows it to be unused.
	makers *sync.Map
	names  map[string]bool
}

func (u *unusedTables) has(table *plan.Table) bool {
	maker, _ := u.makers.Load(table.Name)
	return maker == any(u)
}

func (u *unusedTables) add(table *plan.Table) {
	u.makers.Store(table.Name, u)
	u.names[table.Name] = true
}

func (u *unusedTables) remove(table *plan.Table) {
	u.makers.Delete(table.Name)
	delete(u.names, table.Name)
}

// forget is for a rollback, which may bring back another table of the same name.
func (u *unusedTables) forget() {
	for name := range u.names {
		u.makers.Delete(name)
	}
	clear(u.names)
}
