package server

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"terrarium/internal/protocol"
	"terrarium/internal/spool"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sqlerr"
)

// pageSize is the count of bytes at which an answer takes no further batch.
const pageSize = 1 << 20

// cursors holds the results that a client has not read to their end.
type cursors struct {
	rows map[int]protocol.Rows
	last int
}

// open takes over the rows of the replies, and returns the first page of each result.
func (c *cursors) open(replies []protocol.Reply) []protocol.Page {
	if c.rows == nil {
		c.rows = map[int]protocol.Rows{}
	}
	var pages []protocol.Page
	room := pageSize
	for _, reply := range replies {
		for _, result := range reply.Results {
			if len(result.Columns) == 0 {
				continue
			}
			var page protocol.Page
			if result.Rows != nil {
				c.last++
				c.rows[c.last] = result.Rows
				page = c.read(c.last, room)
			}
			room -= len(page.Data)
			pages = append(pages, page)
		}
	}
	return pages
}

// read returns a cursor's next page, and closes the cursor if that is its last.
func (c *cursors) read(cursor, room int) protocol.Page {
	rows, open := c.rows[cursor]
	if !open {
		return protocol.Page{Err: sqlerr.From(fmt.Errorf("cursor %d is not open", cursor))}
	}
	data, err := encodePage(rows, room)
	if err == nil {
		return protocol.Page{Data: data, Cursor: cursor}
	}
	c.close(cursor)
	if errors.Is(err, io.EOF) {
		return protocol.Page{Data: data}
	}
	return protocol.Page{Data: data, Err: sqlerr.From(err)}
}

// encodePage makes a stream of batches until they fill the room, or until reading fails.
func encodePage(rows protocol.Rows, room int) (page []byte, err error) {
	next := func(page []byte) ([]byte, error) {
		batch, err := rows.Next()
		if err != nil {
			return page, err
		}
		return columnar.AppendToStream(page, batch)
	}
	if spooled, ok := rows.(*spool.Spool); ok {
		next = spooled.AppendNext
	}
	for err == nil && len(page) < room {
		if len(page) > room/32 {
			page = slices.Grow(page, room+room/4-len(page)) // A large result is not copied at each doubling.
		}
		page, err = next(page)
	}
	return page, err
}

func (c *cursors) close(cursors ...int) {
	for _, cursor := range cursors {
		if rows, open := c.rows[cursor]; open {
			delete(c.rows, cursor)
			rows.Close()
		}
	}
}

func (c *cursors) closeAll() {
	for cursor := range c.rows {
		c.close(cursor)
	}
}
