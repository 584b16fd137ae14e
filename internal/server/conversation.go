package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/apache/arrow-go/v18/arrow/flight"

	"terrarium/internal/driver"
	"terrarium/internal/protocol"
	"terrarium/internal/sqlerr"
)

// conversation is the server's end of one logon.
type conversation struct {
	stream  flight.FlightService_DoExchangeServer
	session protocol.Session
	// remote says that the client is not the warehouse's owner, whose rows are trusted to be sound.
	remote  bool
	cursors cursors
	load    protocol.Load
}

// A handler carries out one kind of message. Its error goes to the client in the answer.
type handler func(*conversation, context.Context, *protocol.Message) (protocol.Answer, error)

var handlers = map[protocol.Kind]handler{
	protocol.KindRun:   (*conversation).run,
	protocol.KindFetch: (*conversation).fetch,
	protocol.KindLoad:  (*conversation).callLoad,
	protocol.KindDump:  (*conversation).dump,
	protocol.KindAdopt: (*conversation).adopt,
}

// task is a message with the context that a later cancel ends.
type task struct {
	ctx     context.Context
	message *protocol.Message
}

// converse answers messages until the client logs off or vanishes.
func converse(stream flight.FlightService_DoExchangeServer, warehouse protocol.Warehouse) error {
	c := &conversation{stream: stream, remote: linkOf(stream.Context()).source != ""}
	defer c.close()
	if err := c.logon(warehouse); err != nil || c.session == nil {
		return err
	}

	tasks := make(chan task)
	var listenErr error
	go func() {
		defer close(tasks)
		defer contain(&listenErr)
		listenErr = c.listen(tasks)
	}()
	for t := range tasks {
		if err := c.answer(t); err != nil {
			return err
		}
	}
	return listenErr
}

// listen reads on while a message runs, so that it sees a cancel or the client's end at once.
func (c *conversation) listen(tasks chan<- task) error {
	for {
		if err := c.listenUntilCancel(tasks); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c *conversation) listenUntilCancel(tasks chan<- task) error {
	ctx, cancel := context.WithCancel(c.stream.Context())
	defer cancel()
	for {
		frame, err := c.receive()
		if err != nil {
			return err
		}
		message, err := protocol.DecodeMessage(frame)
		if err == nil && c.remote {
			err = message.Validate()
		}
		if err != nil || message.Kind == protocol.KindCancel {
			return err
		}
		select {
		case tasks <- task{ctx, message}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *conversation) receive() (frame []byte, err error) {
	for err == nil && len(frame) == 0 { // Flight's own opening message has no frame.
		err = c.stream.RecvMsg(&frame)
	}
	return frame, err
}

func (c *conversation) answer(t task) error {
	handle, known := handlers[t.message.Kind]
	if !known {
		return fmt.Errorf("unexpected message %q", t.message.Kind)
	}
	c.cursors.close(t.message.Discard...)
	answer, err := handle(c, t.ctx, t.message)
	if err != nil {
		answer.Err = sqlerr.From(err)
	}
	return c.send(answer)
}

func (c *conversation) send(answer protocol.Answer) error {
	frame, err := answer.Encode()
	if err != nil {
		return err
	}
	return c.stream.SendMsg(frame)
}

// logon answers the first message. A refusal ends the conversation, so it has one try at a password.
func (c *conversation) logon(warehouse protocol.Warehouse) error {
	frame, err := c.receive()
	if err != nil {
		return err
	}
	message, err := protocol.DecodeLogon(frame)
	if err == nil {
		if message.Driver != nil {
			warehouse = driver.Warehouse{Base: warehouse, Settings: *message.Driver}
		}
		c.session, err = warehouse.Logon(c.stream.Context(), message.Logon)
	}
	if err != nil {
		return c.send(protocol.Answer{Err: sqlerr.From(err)})
	}
	return c.send(protocol.Answer{Info: c.session.Info()})
}

func (c *conversation) run(ctx context.Context, message *protocol.Message) (protocol.Answer, error) {
	replies, err := c.session.Run(ctx, message.Requests...)
	return protocol.Answer{Replies: replies, Pages: c.cursors.open(replies)}, err
}

func (c *conversation) fetch(_ context.Context, message *protocol.Message) (protocol.Answer, error) {
	return protocol.Answer{Pages: []protocol.Page{c.cursors.read(message.Cursor, pageSize)}}, nil
}

func (c *conversation) close() {
	if c.session == nil {
		return
	}
	c.cursors.closeAll()
	if err := c.session.Close(); err != nil {
		slog.Error("logoff failed", "session", c.session.Info().Number, "error", err)
	}
}
