package session_test

import (
	"fmt"
	"testing"

	"terrarium/internal/engine/enginetest"
	"terrarium/internal/protocol"
	"terrarium/internal/session"
	"terrarium/internal/session/sessiontest"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

// Batches are cut and joined to fill groups of rows, and little memory makes several stages of those.
func TestALoadOfSeveralStagesLosesNoRow(t *testing.T) {
	warehouse, err := session.Open(enginetest.Open(t), session.Options{SpoolDir: t.TempDir(), Memory: 48 << 20})
	succeed(t, err)
	t.Cleanup(func() { warehouse.Close() })
	s := sessiontest.Logon(t, warehouse, protocol.Logon{User: "u"})
	s.Must("CREATE MULTISET TABLE t (n INTEGER CHECK (n MOD 100000 > 0)) NO PRIMARY INDEX")

	columns, load := []types.Column{{Name: "n", Type: types.Of(types.BigInt)}}, beginLoad(t, s, loadJob(protocol.FastLoad))
	succeed(t, load.Import(t.Context(), protocol.Import{Columns: columns, Applies: []protocol.Apply{{SQL: "INSERT t (?)"}}}))
	var n int64
	for _, size := range []int{1, 100_000, 0, 2*columnar.GroupRows + 7, 100_000, columnar.GroupRows} {
		rows := columnar.NewBuilder(columns)
		for range size {
			n++
			rows.Append(n)
		}
		succeed(t, load.Write(t.Context(), rows.Batch(), nil))
	}
	succeed(t, load.End(t.Context()))

	bad := n / 100_000
	wantRows(t, s, "SELECT COUNT(*), COUNT(DISTINCT n), MAX(n) FROM t", fmt.Sprintf("%d|%[1]d|%d", n-bad, n))
	if rejects := load.Report().Rejects; int64(len(rejects)) != bad || rejects[bad-1].Row != bad*100_000 {
		t.Errorf("the rejects are %v", rejects)
	}
}
