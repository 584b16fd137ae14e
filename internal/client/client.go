// Package client is the client's end of the protocol. It finds a TDPID's server, and starts a local
// one if it is not running.
package client

import (
	"context"
	"io"

	"terrarium/internal/home"
	"terrarium/internal/protocol"
	"terrarium/internal/wallet"
)

// Location tells a Flight client where a server is.
type Location struct {
	Address string `json:"address"`
	// Certificate is the one to trust, as PEM, and ServerName the name to expect if not the address's.
	Certificate string `json:"certificate,omitempty"`
	ServerName  string `json:"server_name,omitempty"`
}

type server interface {
	protocol.Warehouse
	Locate(ctx context.Context) (Location, error)
}

// Warehouse is a protocol.Warehouse in another process. It holds nothing open.
type Warehouse struct {
	server
	tdpid  string
	wallet wallet.Wallet
}

// Dial returns the warehouse that a TDPID names. If that is embedded its server is then running, and
// if it had to be created, notices has been told.
func Dial(ctx context.Context, tdpid string, notices io.Writer) (*Warehouse, error) {
	h, err := home.Find()
	if err != nil {
		return nil, err
	}
	w := &Warehouse{tdpid: tdpid, wallet: wallet.Of(h)}
	remote, err := h.Server(tdpid)
	if remote != nil {
		w.server = Network(*remote)
	} else if err == nil {
		w.server, err = dialLocal(ctx, h, tdpid, notices)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// Resolve returns a logon as the server gets it, with what it names in the wallet.
func (w *Warehouse) Resolve(logon protocol.Logon) (protocol.Logon, error) {
	return w.wallet.Resolve(w.tdpid, logon)
}

// Logon opens a session.
func (w *Warehouse) Logon(ctx context.Context, logon protocol.Logon) (protocol.Session, error) {
	logon, err := w.Resolve(logon)
	if err != nil {
		return nil, err
	}
	return w.server.Logon(ctx, logon)
}
