package server_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	"terrarium/internal/certificate"
	"terrarium/internal/client"
	"terrarium/internal/protocol"
	"terrarium/internal/server"
	"terrarium/internal/session/sessiontest"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// remote is a warehouse on TLS, on the loopback address.
type remote struct {
	client.Network
	certificate []byte
	stop        func()
}

func serveNetwork(t *testing.T, warehouse server.Warehouse, network server.Network) remote {
	cert, key, err := certificate.New("localhost")
	if err != nil {
		t.Fatal(err)
	}
	dir := must(os.MkdirTemp("/tmp", "wire"))
	socket := must(net.Listen("unix", filepath.Join(dir, "s")))
	network.Listener, network.Certificate = must(net.Listen("tcp", "127.0.0.1:0")), must(tls.X509KeyPair(cert, key))
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- server.ServeNetwork(ctx, socket, warehouse, network) }()
	t.Cleanup(func() {
		if err := errors.Join(<-done, os.RemoveAll(dir)); err != nil {
			t.Error(err)
		}
	})
	pin := certificate.PinOf(network.Certificate.Certificate[0])
	return remote{client.Network{Address: network.Listener.Addr().String(), Pin: &pin}, cert, stop}
}

func servePuppet(t *testing.T) remote {
	return serveNetwork(t, puppet{make(chan string, 100)}, server.Network{})
}

func (r remote) flight(t *testing.T) *flightsql.Client {
	trust := grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{InsecureSkipVerify: true}))
	c := must(flightsql.NewClient(r.Address, nil, nil, trust))
	t.Cleanup(func() { c.Close() })
	return c
}

func TestCertificateIsChecked(t *testing.T) {
	r := servePuppet(t)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, r.certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	byName := strings.Replace(r.Address, "127.0.0.1", "localhost", 1)
	for trust, want := range map[client.Network]string{
		r.Network:                                  "",
		{Address: byName, CAFile: authority}:       "",
		{Address: r.Address, CAFile: authority}:    "cannot validate certificate for 127.0.0.1",
		{Address: byName}:                          "failed to verify certificate",
		{Address: byName, Pin: &certificate.Pin{}}: "not the pinned one",
	} {
		if _, err := trust.Logon(t.Context(), protocol.Logon{}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", trust, err, want)
		}
	}
}

func TestOnlyALogonLiftsTheLimitOnBytes(t *testing.T) {
	r, large := servePuppet(t), strings.Repeat("x", 1<<20)
	if _, err := r.Logon(t.Context(), protocol.Logon{Password: large}); !errors.Is(err, client.ErrLost) {
		t.Errorf("got %v", err)
	}
	if _, err := must(r.Logon(t.Context(), protocol.Logon{})).Run(t.Context(), protocol.Request{SQL: large}); err != nil {
		t.Error(err)
	}
}

func TestUnsoundRowsEndTheirSession(t *testing.T) {
	offsets := memory.NewBufferBytes(arrow.Int32Traits.CastToBytes([]int32{0, 1000, 2}))
	texts := array.MakeFromData(array.NewData(arrow.BinaryTypes.String, 2, []*memory.Buffer{nil, offsets, memory.NewBufferBytes([]byte("ab"))}, nil, 0, 0))
	columns := []types.Column{{Type: types.Of(types.VarChar)}}
	params := &protocol.Batch{Columns: columns, Rows: array.NewRecordBatch(columnar.Schema(columns), []arrow.Array{texts}, 2)}
	_, err := must(servePuppet(t).Logon(t.Context(), protocol.Logon{})).Run(t.Context(), protocol.Request{Params: params})
	if err == nil || !strings.Contains(err.Error(), "malformed") {
		t.Errorf("got %v", err)
	}
}

func TestStrangersAreCounted(t *testing.T) {
	r := servePuppet(t)
	known := must(r.Logon(t.Context(), protocol.Logon{}))
	for range 128 {
		defer must(net.Dial("tcp", r.Address)).Close()
	}
	if _, err := r.Logon(t.Context(), protocol.Logon{}); err == nil {
		t.Error("one more got in")
	}
	if _, err := known.Run(t.Context(), protocol.Request{}); err != nil {
		t.Error(err)
	}
}

func TestNetworkHasNoActionsOfTheOwner(t *testing.T) {
	c := servePuppet(t).flight(t)
	for _, action := range []string{protocol.ActionStatus, protocol.ActionStop, protocol.ActionRetire, protocol.ActionSessions, protocol.ActionAbort} {
		if _, err := must(c.Client.DoAction(t.Context(), &flight.Action{Type: action})).Recv(); status.Code(err) != codes.InvalidArgument {
			t.Errorf("%s: got %v", action, err)
		}
	}
	if _, err := c.Execute(t.Context(), "count 1"); status.Code(err) != codes.Unauthenticated {
		t.Errorf("got %v", err)
	}
}

func TestOtherProtocolVersionIsRefused(t *testing.T) {
	stream := must(servePuppet(t).flight(t).Client.DoExchange(t.Context()))
	logon := protocol.Message{Kind: protocol.KindLogon, Version: protocol.Version + 1}
	if err := stream.Send(&flight.FlightData{AppMetadata: slices.Concat(must(logon.Encode())...)}); err != nil {
		t.Fatal(err)
	}
	if answer := must(protocol.DecodeAnswer(must(stream.Recv()).AppMetadata)); answer.Err == nil || answer.Err.Code != sqlerr.WrongProtocol {
		t.Errorf("got %+v", answer)
	}
}

func TestPanicInFlightSQLEndsOneSession(t *testing.T) {
	r := servePuppet(t)
	bystander, victim := must(r.Logon(t.Context(), protocol.Logon{})), r.flight(t)
	ctx := must(victim.Client.AuthenticateBasicToken(t.Context(), "u", "p"))
	if _, err := victim.Execute(ctx, "panic"); status.Code(err) != codes.Internal {
		t.Errorf("got %v", err)
	}
	if _, err := bystander.Run(t.Context(), protocol.Request{}); err != nil {
		t.Error(err)
	}
}

// relay passes one connection on until cut is set. It then drops all it reads, as a dead network does.
func relay(t *testing.T, to string, cut *atomic.Bool) (address string) {
	listener, far := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Dial("tcp", to))
	t.Cleanup(func() { listener.Close(); far.Close() })
	pass := func(from io.Reader, to io.Writer) {
		buffer := make([]byte, 1<<16)
		for {
			n, err := from.Read(buffer)
			if err == nil && !cut.Load() {
				_, err = to.Write(buffer[:n])
			}
			if err != nil {
				return
			}
		}
	}
	go func() {
		near := must(listener.Accept())
		go pass(far, near)
		pass(near, far)
	}()
	return listener.Addr().String()
}

func TestSilentlyVanishedClientIsRolledBack(t *testing.T) {
	const write = "BT; INSERT INTO u.t (1)"
	for name, begin := range map[string]func(*testing.T, remote){
		"tool": func(t *testing.T, r remote) {
			must(must(r.Logon(t.Context(), protocol.Logon{User: "u"})).Run(t.Context(), protocol.Request{SQL: write}))
		},
		"Flight SQL": func(t *testing.T, r remote) {
			c := r.flight(t)
			must(c.ExecuteUpdate(must(c.Client.AuthenticateBasicToken(t.Context(), "u", "p")), write))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			warehouse := sessiontest.Warehouse(t)
			other := sessiontest.Logon(t, warehouse, protocol.Logon{User: "u"})
			other.Must("CREATE TABLE t (n INT)")
			var cut atomic.Bool
			r := serveNetwork(t, warehouse, server.Network{Keepalive: 3 * time.Second})
			r.Address = relay(t, r.Address, &cut)
			begin(t, r)
			if reply := other.Try("LOCKING t FOR READ NOWAIT SELECT * FROM t"); reply.Err == nil {
				t.Fatal("the table is not locked")
			}
			cut.Store(true)
			if rows := other.Query("SELECT * FROM t"); rows != nil {
				t.Errorf("got %q", rows)
			}
		})
	}
}

func TestJobsMayFinishWhileNewOnesAreRefused(t *testing.T) {
	r := serveNetwork(t, sessiontest.Warehouse(t), server.Network{Drain: time.Hour})
	job := sessiontest.Logon(t, r, protocol.Logon{User: "u"})
	r.stop()
	for {
		late, err := r.Logon(t.Context(), protocol.Logon{User: "u"})
		if err != nil {
			break
		}
		late.Close()
	}
	job.Must("CREATE TABLE t (n INT)")
	if err := job.Close(); err != nil {
		t.Error(err)
	}
}
