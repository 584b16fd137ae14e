package main

import (
	"cmp"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"terrarium/internal/home"
	"terrarium/internal/protocol"
	"terrarium/internal/server"
	"terrarium/internal/session"
)

const defaultMaxSessions = 1200

// localServerCommand is run by clients, never by users.
func localServerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    protocol.LocalServerCommand + " TDPID",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := home.Find()
			if err != nil {
				return err
			}
			w, err := h.Resolve(args[0])
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			// The client that reads our output may die first, while others wait for this server.
			signal.Ignore(syscall.SIGPIPE)
			return server.RunLocal(ctx, w, openWarehouse)
		},
	}
}

func openWarehouse(w home.Warehouse) (server.Store, error) {
	db, err := openEngine(w)
	if err != nil {
		return nil, err
	}
	return session.Open(db, session.Options{Name: w.Name, Lossy: w.Lossy, SpoolDir: w.Dir(), Memory: w.MemoryLimit, MaxSessions: cmp.Or(int(w.MaxSessions), defaultMaxSessions)})
}
