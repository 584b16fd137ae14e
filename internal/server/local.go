package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"terrarium/internal/heap"
	"terrarium/internal/home"
	"terrarium/internal/protocol"
	"terrarium/internal/session"
)

// Store is a warehouse with its files open.
type Store interface {
	Warehouse
	io.Closer
	Secure(ctx context.Context, guard *session.Guard, renew bool, password func() (string, error)) error
	Statistics() session.Statistics
	Check(ctx context.Context) error
	// Works is false once the engine can do no more until its files are opened again.
	Works() bool
}

// Opener opens a warehouse's files.
type Opener = func(home.Warehouse) (Store, error)

var errOccupied = errors.New("the warehouse has a server already")

// RunLocal makes this process the server of an embedded warehouse, unless that has one already.
// It tells the client that started it on standard output, as protocol.Ready describes.
func RunLocal(ctx context.Context, w home.Warehouse, open Opener) error {
	slog.SetLogLoggerLevel(slog.LevelWarn) // Nobody trims its log.
	closeInherited()
	err := occupy(ctx, w, open, func(store *keeper, socket net.Listener, started func()) error {
		if err := reportReady(w.LogFile()); err != nil {
			return err
		}
		started()
		return Serve(ctx, socket, store, Lifetime{IdleTimeout: w.IdleTimeout, Outdated: w.Outdated})
	})
	if errors.Is(err, errOccupied) {
		_, err = fmt.Print(protocol.Ready)
	}
	return err
}

// occupy holds a warehouse's files and its socket while serve runs. Others who would start or stop
// a server wait until that calls started.
func occupy(ctx context.Context, w home.Warehouse, open Opener, serve func(_ *keeper, socket net.Listener, started func()) error) (err error) {
	heap.SetFloor()
	unix.Umask(0o077)
	if err := w.MakeDir(); err != nil {
		return err
	}
	releaseStart, err := w.LockStart()
	if err != nil {
		return err
	}
	defer releaseStart()
	if w.Listening(ctx) {
		return errOccupied
	}
	// A server that holds the files and does not listen is on its way out.
	releaseFiles, err := w.LockFiles()
	if err != nil {
		return err
	}
	defer releaseFiles()

	store := &keeper{open: func() (Store, func() error, error) {
		if ctx.Err() != nil { // A server that is leaving has let go of any hold, whose owner may not be done.
			return nil, nil, errLeaving
		}
		return openStore(w, open)
	}}
	if err := store.reopen(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if err := w.NoteBuild(); err != nil {
		slog.Warn("an upgrade will not be noticed", "error", err) // A full disk must not keep the server from starting.
	}
	socket, err := listen(w)
	if err != nil {
		return err
	}
	defer socket.Close()
	return serve(store, socket, releaseStart)
}

// openStore opens a warehouse's files, and announces them if they are new.
func openStore(w home.Warehouse, open Opener) (_ Store, closeStore func() error, _ error) {
	dir, err := os.Open(w.Dir())
	if err != nil {
		return nil, nil, err
	}
	isNew := !w.Exists()
	store, err := open(w)
	if err != nil {
		return nil, nil, errors.Join(err, dir.Close())
	}
	if isNew {
		fmt.Printf("Terrarium created warehouse '%s' in %s\n", w.Name, w.Dir())
	}
	return store, func() error {
		defer dir.Close()
		// If the folder has been removed, another server may have made it anew. Closing would then
		// delete that one's log of commits, which the engine knows by its path.
		ours, _ := dir.Stat()
		if now, err := os.Stat(w.Dir()); err != nil || !os.SameFile(ours, now) {
			return nil
		}
		return store.Close()
	}, nil
}

// closeInherited closes the pipes and locks that a client's shell left open, on which it would
// wait for as long as the server lives. Ours are told from them by being marked close-on-exec.
func closeInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if fd > unix.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
}

// listen takes the place of the socket that the last server left.
func listen(w home.Warehouse) (net.Listener, error) {
	socket, err := w.Socket()
	if err != nil {
		return nil, err
	}
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	// By the time of closing, the path may be another server's.
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// reportReady ends the output that the client reads. What follows goes to the log.
func reportReady(logFile string) error {
	log, err := os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	fmt.Print(protocol.Ready)
	return errors.Join(unix.Dup2(int(log.Fd()), unix.Stdout), unix.Dup2(int(log.Fd()), unix.Stderr))
}
