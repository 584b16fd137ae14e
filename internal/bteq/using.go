package bteq

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"terrarium/internal/protocol"
	"terrarium/internal/record"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

const (
	// batchRecords is how many records are read at a time, and deferredRecords how many if they
	// name files, which are held in memory.
	batchRecords    = 2 * columnar.GroupRows
	deferredRecords = 16
)

// faultsOfRequest are errors that every record would meet alike.
var faultsOfRequest = []sqlerr.Code{
	sqlerr.NoSuchDatabase, sqlerr.NoSuchObject, sqlerr.NoSuchColumn, sqlerr.NoSuchQualified,
	sqlerr.NoAccess, sqlerr.TooFewValues, sqlerr.TooManyValues,
}

// usingFields returns the fields of a request's USING clause. If that is faulty, the server says how.
func usingFields(sql string) (fields []record.Field) {
	declared, _ := syntax.ParseUsing(sql)
	for _, field := range declared {
		fields = append(fields, record.Field{Column: types.Column{Name: field.Name, Type: field.Type}, Deferred: field.Deferred})
	}
	return fields
}

// load is a request that is being sent with the records of the import file.
type load struct {
	*interpreter
	request
	tally
	pack   int
	window window

	// records are those at hand, batch is their rows, and used counts those that are settled.
	records record.Records
	batch   record.Batch
	used    int
}

// sendRecords sends a request with up to count records, so many to a pack.
func (b *interpreter) sendRecords(r request, fields []record.Field, count, pack int) tally {
	in := b.importing
	if in == nil {
		b.refuse(r, sqlerr.NoUsingData.New(), "No file is open: use .IMPORT first.")
		return tally{}
	}
	limit := b.define(in, fields)
	if err := in.Check(); err != nil {
		b.refuse(r, sqlerr.RecordMismatch.New(), fmt.Sprintf("%s: %v.", in.name, err))
		return tally{}
	}
	l := load{interpreter: b, request: r, pack: pack, window: window{size: 1}}
	b.outcome = outcome{}
	if err := l.sendPortions(in, count, max(limit/pack, 1)*pack); errors.Is(err, io.EOF) {
		b.warnf("Out of data.")
	} else if err != nil && b.healthy() {
		b.refuse(r, sqlerr.RecordMismatch.New(), err.Error()+".")
	}
	return l.tally
}

// sendPortions sends up to count records, so many at a time. While the server works on some, it reads
// the next, unless that might wait for ever.
func (l *load) sendPortions(in *importFile, count, size int) error {
	var next portion
	var ahead sync.WaitGroup
	read := func() { next = in.portion(min(count, size)) }
	for read(); next.err == nil; {
		current := next
		if count, next = count-current.records.Len(), (portion{}); count > 0 && in.regular {
			ahead.Go(read)
		}
		goesOn := l.sendBatch(current.records, current.batch)
		if ahead.Wait(); !goesOn || count == 0 {
			in.putBack(next.records, 0)
			in.putBack(current.records, l.used)
			return nil
		}
		if !in.regular {
			read()
		}
	}
	return next.err
}

// define gives the import file the fields of a request, and returns how many records to read at a time.
func (b *interpreter) define(in *importFile, fields []record.Field) (limit int) {
	limit = batchRecords
	var columns []types.Column
	for i := range fields {
		if fields[i].Deferred = fields[i].Deferred || i < in.deferred; fields[i].Deferred {
			limit = deferredRecords
		}
		columns = append(columns, fields[i].Column)
	}
	in.Fields, in.Charset, in.ANSIDates = fields, b.charset, b.ansiDates(columns)
	return limit
}

// sendBatch sends the packs of some records, and reports whether the load goes on. A pack with a
// record that does not fit fails as it would on the server.
func (l *load) sendBatch(records record.Records, batch record.Batch) bool {
	if l.records, l.batch, l.used = records, batch, 0; batch.HighBytes {
		l.noticeHighBytes()
	}
	for _, reject := range batch.Rejects {
		if reject.Source < l.used {
			continue
		}
		if !l.sendUpTo(reject.Source - (reject.Source-l.used)%l.pack) {
			return false
		}
		size, mismatch := min(l.pack, records.Len()-l.used), sqlerr.RecordMismatch.New()
		l.used += size
		l.refuse(l.request, mismatch, reject.Err.Error()+l.packNote(size)+".")
		if !l.count(&l.tally, size, mismatch) {
			return false
		}
	}
	return l.sendUpTo(records.Len())
}

// sendUpTo sends the unsettled records before an index, all of which have rows.
func (l *load) sendUpTo(end int) bool {
	start := l.used
	firstRow, _ := slices.BinarySearch(l.batch.Sources, start)
	offset := func(packs int) int { return min(packs*l.pack, end-start) }
	return l.pipeline(&l.window, series{
		count: (end - start + l.pack - 1) / l.pack,
		requests: func(from, to int) []protocol.Request {
			rows := l.batch.Rows.NewSlice(int64(firstRow+offset(from)), int64(firstRow+offset(to)))
			return []protocol.Request{{SQL: l.SQL, Params: &protocol.Batch{Columns: l.batch.Columns, Rows: rows}, Pack: l.pack}}
		},
		settle: func(from, to int, reply protocol.Reply, elapsed time.Duration) bool {
			size, place := offset(to)-offset(from), ""
			if reply.Err != nil {
				place = fmt.Sprintf("%s, record %d%s.", l.records.File, l.records.Number(l.used), l.packNote(size))
			}
			l.used += size
			l.repeatOutput(to-from, func() { l.showReply(l.request, reply, elapsed, place) })
			return l.count(&l.tally, size, reply.Err) && (reply.Err == nil || !slices.Contains(faultsOfRequest, reply.Err.Code))
		},
	})
}

func (l *load) packNote(size int) string {
	if size == 1 {
		return ""
	}
	return fmt.Sprintf("; none of the %d records in its pack is loaded", size)
}
