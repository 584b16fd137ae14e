package session

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/sql/columnar"
)

// A stage is full at usualStage once each of the engine's threads has as many groups of rows as the others.
// Wide rows reach largestStage first, or that share of a limit on memory.
const (
	usualStage   = 48 << 20
	largestStage = 192 << 20
	stageShare   = 16
)

// stage holds a load's rows until they are converted, in whole groups where it can.
type stage struct {
	groups []arrow.RecordBatch
	rest   columnar.Pile
	bytes  int
}

// room is how many rows the next batch may have.
func (s *stage) room() int64 { return columnar.GroupRows - s.rest.Rows }

func (s *stage) add(rows arrow.RecordBatch) (err error) {
	s.bytes += columnar.Size(rows)
	if rows.NumRows() < columnar.GroupRows {
		if s.rest.Add(rows); s.room() > 0 {
			return nil
		}
		rows, err = s.rest.Take(rows.Schema())
	}
	s.groups = append(s.groups, rows)
	return err
}

func (s *stage) isFull(memory int64) bool {
	most := min(largestStage, cmp.Or(int(memory/stageShare), largestStage))
	return s.bytes >= most || s.bytes >= usualStage && s.rest.Rows == 0 && len(s.groups)%runtime.GOMAXPROCS(0) == 0
}

func (s *stage) take() []arrow.RecordBatch {
	rows := slices.Concat(s.groups, s.rest.Batches)
	*s = stage{}
	return rows
}
