package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"terrarium/internal/protocol"
)

// ErrLost ends a session whose server is gone. The last request may or may not have taken effect,
// so it is never sent again.
var ErrLost = errors.New("the connection to the Terrarium server was lost")

func isLost(err error) bool { return errors.Is(err, ErrLost) }

func lost(cause error) error { return fmt.Errorf("%w: %s", ErrLost, status.Convert(cause).Message()) }

// session is the client's end of one logon.
type session struct {
	conn   *grpc.ClientConn
	stream flight.FlightService_DoExchangeClient
	info   protocol.Info
	// ahead is the result whose next page has been asked for and not yet received.
	ahead *rows
	// discard holds closed cursors until the next message takes them along.
	discard []int
	// err is why the session can't go on.
	err error
}

func openSession(conn *grpc.ClientConn, logon protocol.Logon) (*session, error) {
	stream, err := flight.NewClientFromConn(conn, nil).DoExchange(context.Background())
	if err != nil {
		return nil, lost(err)
	}
	s := &session{conn: conn, stream: stream}
	answer, err := s.roundTrip(context.Background(), &protocol.Message{Kind: protocol.KindLogon, Version: protocol.Version, Logon: logon})
	if err != nil {
		return nil, err
	}
	s.info = answer.Info
	return s, nil
}

func (s *session) Info() protocol.Info { return s.info }

func (s *session) Run(ctx context.Context, requests ...protocol.Request) ([]protocol.Reply, error) {
	answer, err := s.roundTrip(ctx, &protocol.Message{Kind: protocol.KindRun, Requests: requests})
	if err != nil {
		return nil, err
	}
	pages := answer.Pages
	for _, reply := range answer.Replies {
		for i := range reply.Results {
			if result := &reply.Results[i]; len(result.Columns) > 0 {
				result.Rows, pages = &rows{session: s, page: pages[0]}, pages[1:]
			}
		}
	}
	return answer.Replies, nil
}

// Close returns when the server has rolled back and released the session's locks.
func (s *session) Close() error {
	defer s.conn.Close()
	s.settle()
	if s.err != nil {
		return nil
	}
	s.err = errors.New("the session is closed")
	if err := s.stream.CloseSend(); err != nil {
		return lost(err)
	}
	if _, err := s.stream.Recv(); !errors.Is(err, io.EOF) {
		return lost(err)
	}
	return nil
}

// roundTrip sends a message and returns its answer.
func (s *session) roundTrip(ctx context.Context, message *protocol.Message) (*protocol.Answer, error) {
	if err := s.begin(message); err != nil {
		return nil, err
	}
	return s.await(ctx)
}

// await returns the next answer. If ctx ends, it asks the server to abort and waits for the outcome.
func (s *session) await(ctx context.Context) (*protocol.Answer, error) {
	sent := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(sent)
		_ = s.send(&protocol.Message{Kind: protocol.KindCancel})
	})
	answer, err := s.receive()
	if !stop() {
		<-sent // A late cancel must not overtake the next message.
	}
	return answer, err
}

// begin sends a message whose answer is the next to be received.
func (s *session) begin(message *protocol.Message) error {
	s.settle()
	if s.err != nil {
		return s.err
	}
	message.Discard, s.discard = s.discard, nil
	return s.send(message)
}

// settle hands the page that was read ahead to its result.
func (s *session) settle() {
	if r := s.ahead; r != nil {
		s.ahead = nil
		r.accept(s.receive())
	}
}

func (s *session) send(message *protocol.Message) error {
	frame, err := message.Encode()
	if err != nil {
		return err
	}
	// gRPC reports a broken stream as EOF, and leaves the cause to the next Recv.
	if err := s.stream.SendMsg(frame); err != nil && !errors.Is(err, io.EOF) {
		return lost(err)
	}
	return nil
}

func (s *session) receive() (*protocol.Answer, error) {
	var frame []byte
	if err := s.stream.RecvMsg(&frame); err != nil {
		s.err = lost(err)
		return nil, s.err
	}
	answer, err := protocol.DecodeAnswer(frame)
	if err != nil {
		s.err = err
		return nil, err
	}
	if answer.Err != nil {
		return nil, answer.Err
	}
	return answer, nil
}
