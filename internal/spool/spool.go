// Package spool keeps batches of rows: the first in memory, the rest in a file that has no name.
package spool

import (
	"io"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sqlerr"
)

const memoryLimit = 8 << 20

// Spool is a list of batches, which need not share a schema. Read in order, it is a protocol.Rows.
type Spool struct {
	dir     string
	entries []entry
	rows    int64
	held    int
	file    *os.File
	end     int64
	next    int
	// message is the latest that was spilt, kept for its room.
	message []byte
}

// entry is a batch in memory, or the place of its Arrow message in the file.
type entry struct {
	batch  arrow.RecordBatch
	schema *arrow.Schema
	start  int64
	size   int
}

// New returns an empty spool that spills into dir.
func New(dir string) *Spool { return &Spool{dir: dir} }

// Len counts the batches.
func (s *Spool) Len() int { return len(s.entries) }

// Rows counts the rows of all batches.
func (s *Spool) Rows() int64 { return s.rows }

// Add appends a batch.
func (s *Spool) Add(batch arrow.RecordBatch) error {
	s.rows += batch.NumRows()
	size := columnar.Size(batch)
	if s.held+size <= memoryLimit {
		batch.Retain()
		s.held, s.entries = s.held+size, append(s.entries, entry{batch: batch})
		return nil
	}
	if err := s.spill(batch); err != nil {
		return sqlerr.NoSpool.New("the warehouse: " + err.Error())
	}
	s.entries = append(s.entries, entry{schema: batch.Schema(), start: s.end, size: len(s.message)})
	s.end += int64(len(s.message))
	return nil
}

func (s *Spool) spill(batch arrow.RecordBatch) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.dir, "spool-"); err != nil {
			return err
		}
		// Without a name the file goes when the server does, however that ends.
		if err := os.Remove(s.file.Name()); err != nil {
			return err
		}
	}
	if s.message, err = columnar.AppendBatch(s.message[:0], batch); err == nil {
		_, err = s.file.WriteAt(s.message, s.end)
	}
	return err
}

// At returns the ith batch, which is valid until the spool is closed.
func (s *Spool) At(i int) (arrow.RecordBatch, error) {
	if batch := s.entries[i].batch; batch != nil {
		return batch, nil
	}
	stream, err := s.appendTo(nil, s.entries[i])
	if err != nil {
		return nil, err
	}
	return columnar.ReadBatch(stream)
}

func (s *Spool) appendTo(stream []byte, e entry) ([]byte, error) {
	if e.batch != nil {
		return columnar.AppendToStream(stream, e.batch)
	}
	stream = slices.Grow(columnar.StartStream(stream, e.schema), e.size)
	if _, err := s.file.ReadAt(stream[len(stream):][:e.size], e.start); err != nil {
		return stream, sqlerr.NoSpool.New("the warehouse: " + err.Error())
	}
	return stream[:len(stream)+e.size], nil
}

// AppendNext is Next for a batch that goes into an Arrow stream, and so need not be decoded.
func (s *Spool) AppendNext(stream []byte) ([]byte, error) {
	if s.next == len(s.entries) {
		return stream, io.EOF
	}
	s.next++
	return s.appendTo(stream, s.entries[s.next-1])
}

// Next returns the batch after the one that it last returned, or io.EOF.
func (s *Spool) Next() (arrow.RecordBatch, error) {
	if s.next == len(s.entries) {
		return nil, io.EOF
	}
	s.next++
	return s.At(s.next - 1)
}

// Close frees the batches and leaves the spool empty.
func (s *Spool) Close() error {
	for _, e := range s.entries {
		if e.batch != nil {
			e.batch.Release()
		}
	}
	file := s.file
	if *s = *New(s.dir); file != nil {
		return file.Close()
	}
	return nil
}
