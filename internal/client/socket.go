package client

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"terrarium/internal/protocol"
)

// Socket is the protocol.Warehouse of the server that listens on a Unix socket.
type Socket string

// Logon opens a session on a connection of its own.
func (s Socket) Logon(ctx context.Context, logon protocol.Logon) (protocol.Session, error) {
	return logOn(ctx, logon, s.dial)
}

func (s Socket) dial(ctx context.Context, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", string(s))
}

// A dialer gives gRPC a connection that needs no more security: a private socket's, or one on TLS.
type dialer = func(context.Context, string) (net.Conn, error)

func connect(dial dialer, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///localhost", append(options,
		grpc.WithContextDialer(dial),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(protocol.MaxFrame), grpc.ForceCodecV2(protocol.Codec)),
		grpc.WithReadBufferSize(protocol.Buffer),
		grpc.WithWriteBufferSize(protocol.Buffer),
		grpc.WithStaticStreamWindowSize(protocol.Window),
		grpc.WithStaticConnWindowSize(protocol.Window),
		grpc.WithDisableRetry(),
	)...)
}

func logOn(ctx context.Context, logon protocol.Logon, dial dialer, options ...grpc.DialOption) (protocol.Session, error) {
	conn, err := connect(dial, options...)
	if err != nil {
		return nil, err
	}
	// ctx bounds the logon, and not the session that follows.
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	session, err := openSession(conn, logon)
	if !keep() {
		return nil, ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return session, nil
}
