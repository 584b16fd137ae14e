package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"terrarium/internal/catalog"
	"terrarium/internal/dictionary"
	"terrarium/internal/engine"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sqlerr"
)

// firstSession keeps session numbers as wide as scripts are used to seeing them.
const firstSession = 1000

// Logon opens a session.
func (w *Warehouse) Logon(ctx context.Context, logon protocol.Logon) (protocol.Session, error) {
	v, err := w.admit(ctx, logon)
	if err != nil {
		// The name is left out unless it is a user's, since it may be a password typed too early.
		if w.catalog.Draft().Find(catalog.SpaceKey(logon.User)) == nil {
			logon.User = ""
		}
		w.refused.Add(1)
		slog.Warn("logon refused", "user", logon.User, "source", logon.Source, "code", sqlerr.From(err).Code)
		return nil, err
	}
	w.admitted.Add(1)
	slog.Info("logon", "session", v.Info().Number, "user", logon.User, "source", logon.Source, "client", logon.Client)
	return v, nil
}

func (w *Warehouse) admit(ctx context.Context, logon protocol.Logon) (*supervised, error) {
	if err := w.roster.room(w.options.MaxSessions); err != nil {
		return nil, err
	}
	if err := w.authenticate(ctx, logon); err != nil {
		return nil, err
	}
	s, err := w.connect(logon)
	if err != nil {
		return nil, err
	}
	if err := s.start(ctx, logon); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	v := supervise(s, logon)
	if err := w.roster.add(v, w.options.MaxSessions); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return v, nil
}

func (w *Warehouse) connect(logon protocol.Logon) (*Session, error) {
	conn, err := w.engine.Connect()
	if err != nil {
		return nil, err
	}
	s := &Session{warehouse: w, conn: conn, local: catalog.New()}
	s.unused = &unusedTables{makers: &w.unusedTables, names: map[string]bool{}}
	s.cluster, _ = conn.(engine.Cluster)
	s.settings = expr.Rules{User: catalog.Fold(logon.User), Account: logon.Account, Session: firstSession + w.logons.Add(1)}
	s.reset()
	return s, nil
}

func (s *Session) start(ctx context.Context, logon protocol.Logon) error {
	reply := s.request(ctx, func(env bind.Env) ([]*bind.Program, error) {
		// The user may have been dropped since its password was checked.
		if s.warehouse.guard != nil && env.Catalog.Find(catalog.SpaceKey(logon.User)) == nil {
			return nil, sqlerr.InvalidLogon.New()
		}
		return bind.Logon(env, logon.User, logon.Database)
	})
	if reply.Err != nil {
		return reply.Err
	}
	if logon.Client == "BTEQ" {
		s.runStartup(ctx)
	}
	s.settings.ANSI = logon.Mode == protocol.ANSI
	s.info = protocol.Info{
		Number:    s.settings.Session,
		Warehouse: s.warehouse.options.Name,
		Mode:      cmp.Or(logon.Mode, protocol.BTET),
		Release:   dictionary.Release,
		Lossy:     s.warehouse.options.Lossy,
	}
	return nil
}

// runStartup runs the user's STARTUP request. As on Teradata, only BTEQ does, and a failure ends no logon.
func (s *Session) runStartup(ctx context.Context) {
	startup := s.tx.shared.Find(catalog.SpaceKey(s.settings.User)).Space.Options.Value("STARTUP")
	if startup == "" {
		return
	}
	replies, _ := s.Run(ctx, protocol.Request{SQL: startup})
	for _, reply := range replies {
		if closeRows(reply.Results); reply.Err != nil {
			slog.Warn("a user's STARTUP failed", "user", s.settings.User, "code", reply.Err.Code)
		}
	}
}
