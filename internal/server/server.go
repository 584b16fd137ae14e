// Package server serves a warehouse over Arrow Flight: on a Unix socket as the local server of an
// embedded warehouse, and on TLS as well for a network.
package server

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"terrarium/internal/protocol"
	"terrarium/internal/sqlflight"
)

// firstLogonGrace is the least time that a new server waits for the client that started it.
const firstLogonGrace = 10 * time.Second

var errLeaving = status.Error(codes.Unavailable, "the server is shutting down")

// Warehouse is what a server serves.
type Warehouse interface {
	protocol.Warehouse
	Sessions() []protocol.SessionStatus
	// Abort reports whether there is such a session.
	Abort(ctx context.Context, abort protocol.AbortSession, by string) bool
}

// Lifetime says when a local server with no sessions leaves by itself.
type Lifetime struct {
	IdleTimeout time.Duration
	// Outdated makes the server leave at the next logon, whose client then starts another.
	Outdated func() bool
}

// Serve answers clients until ctx ends, a client asks it to stop, or its lifetime is over. It
// returns when every session is closed.
func Serve(ctx context.Context, socket net.Listener, warehouse Warehouse, lifetime Lifetime) error {
	s := newService(ctx, warehouse)
	defer s.close()
	s.lifetime = &lifetime
	s.idle = time.AfterFunc(max(lifetime.IdleTimeout, firstLogonGrace), func() { s.retire() })
	defer s.idle.Stop()
	s.listen(socket, nil, owned{s})
	return s.wait()
}

// service is the Flight service of one warehouse. What is not a logon of our own tools is Flight SQL.
type service struct {
	flight.FlightServer
	warehouse Warehouse
	started   time.Time
	// A local server has a lifetime, and any other an address.
	lifetime *Lifetime
	idle     *time.Timer
	address  string

	running    context.Context
	stop       func()
	failed     chan error
	transports []*grpc.Server

	mu       sync.Mutex
	sessions int
	leaving  bool
	open     sync.WaitGroup
}

func newService(ctx context.Context, warehouse Warehouse) *service {
	s := &service{warehouse: warehouse, started: time.Now(), failed: make(chan error, 2)}
	s.running, s.stop = context.WithCancel(ctx)
	s.FlightServer = sqlflight.New(s.lend)
	return s
}

// listen serves a listener in the background. With no lobby its clients are trusted.
func (s *service) listen(listener net.Listener, lobby *lobby, offered flight.FlightServer, options ...grpc.ServerOption) *grpc.Server {
	transport := grpc.NewServer(append(options,
		grpc.ForceServerCodecV2(protocol.Codec),
		grpc.MaxRecvMsgSize(protocol.MaxFrame),
		grpc.ReadBufferSize(protocol.Buffer),
		grpc.WriteBufferSize(protocol.Buffer),
		grpc.StaticStreamWindowSize(protocol.Window),
		grpc.StaticConnWindowSize(protocol.Window),
		grpc.WaitForHandlers(true),
		grpc.UnaryInterceptor(containUnary),
		grpc.StreamInterceptor(containStream),
	)...)
	flight.RegisterFlightServiceServer(transport, offered)
	s.transports = append(s.transports, transport)
	go func() { s.failed <- transport.Serve(linker{listener, lobby}) }()
	return transport
}

// wait returns when the server is to leave. It takes no further logon.
func (s *service) wait() (err error) {
	select {
	case err = <-s.failed:
	case <-s.running.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaving = true
	return err
}

// close drops every connection, and waits until their sessions are rolled back.
func (s *service) close() {
	s.stop()
	for _, transport := range s.transports {
		transport.Stop()
	}
	s.open.Wait()
}

// DoExchange serves one logon.
func (s *service) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	if !s.enter() {
		return errLeaving
	}
	defer s.leave()
	return converse(stream, s)
}

// Logon opens a session for the connection that ctx belongs to, which is then no stranger's.
func (s *service) Logon(ctx context.Context, logon protocol.Logon) (protocol.Session, error) {
	link := linkOf(ctx)
	logon.Source = link.source
	session, err := s.warehouse.Logon(ctx, logon)
	if err == nil {
		link.admit()
	}
	return session, err
}

// lend counts in a session that outlasts its call, as one of Flight SQL does.
func (s *service) lend(ctx context.Context) (sqlflight.Lease, error) {
	if !s.enter() {
		return sqlflight.Lease{}, errLeaving
	}
	return sqlflight.Lease{Warehouse: s, Connected: linkOf(ctx).connected, Release: s.leave}, nil
}

// enter counts a session in, unless the server is leaving.
func (s *service) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == 0 && s.lifetime != nil && s.lifetime.Outdated() {
		s.leaving = true
		s.stop()
	}
	if !s.leaving {
		s.sessions++
		s.open.Add(1)
	}
	return !s.leaving
}

func (s *service) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions--; s.lifetime != nil {
		s.idle.Reset(s.lifetime.IdleTimeout)
	}
	s.open.Done()
}

// retire makes the server leave unless it has sessions, and reports whether it will.
func (s *service) retire() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == 0 {
		s.leaving = true
		s.stop()
	}
	return s.leaving
}
