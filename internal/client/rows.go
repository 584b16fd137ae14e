package client

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"terrarium/internal/protocol"
	"terrarium/internal/sql/columnar"
)

// rows reads a result page by page. While the caller works on one, the server makes the next.
type rows struct {
	session *session
	// reader holds the batches of the page in hand.
	reader *ipc.Reader
	// page follows them, once the session has received it.
	page protocol.Page
	err  error
}

func (r *rows) Next() (arrow.RecordBatch, error) {
	for {
		if r.reader != nil {
			if batch, err := r.reader.Read(); !errors.Is(err, io.EOF) {
				return batch, err
			}
			r.reader = nil
		}
		if r.session.ahead == r {
			r.session.settle()
		}
		if r.err != nil {
			return nil, r.err
		}
		r.err = r.turnPage()
	}
}

// turnPage opens the received page, and returns the error that follows its rows, if any does.
func (r *rows) turnPage() error {
	page := r.page
	r.page = protocol.Page{}
	if len(page.Data) > 0 {
		var err error
		if r.reader, err = columnar.ReadStream(page.Data); err != nil {
			return err
		}
	}
	switch {
	case page.Err != nil:
		return page.Err
	case page.Cursor == 0:
		return io.EOF
	}
	if err := r.session.begin(&protocol.Message{Kind: protocol.KindFetch, Cursor: page.Cursor}); err != nil {
		return err
	}
	r.session.ahead = r
	return nil
}

// accept takes the answer to a fetch.
func (r *rows) accept(answer *protocol.Answer, err error) {
	if r.err = err; err == nil {
		r.page = answer.Pages[0]
	}
}

func (r *rows) Close() error {
	if r.session.ahead == r {
		r.session.settle()
	}
	if r.page.Cursor != 0 {
		r.session.discard = append(r.session.discard, r.page.Cursor)
	}
	*r = rows{session: r.session, err: io.EOF}
	return nil
}
