// Package process runs a loader as a program.
package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/term"

	"terrarium/internal/client"
	"terrarium/internal/heap"
	"terrarium/internal/home"
	"terrarium/internal/load"
	"terrarium/internal/protocol"
)

// grace is how long a run that was told to end may stay stuck, as on a script that does not come.
const grace = 2 * time.Second

// Run runs a tool in this process, and exits with its code.
func Run(tool load.Tool) {
	heap.Loosen()
	config := load.Config{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Dial: dial}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		config.Terminal = os.Stderr
	}
	config.Home, _ = os.UserHomeDir()
	if folder, err := home.Find(); err == nil {
		config.StateDir = filepath.Join(string(folder), "checkpoints")
	}
	endings := []os.Signal{syscall.SIGTERM, os.Interrupt}
	if !signal.Ignored(syscall.SIGHUP) { // As under nohup.
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		fmt.Fprintf(os.Stderr, "The job was told to end: %v.\n", context.Cause(ctx))
		os.Exit(load.Fatal)
	})
	os.Exit(tool(ctx, config))
}

func dial(ctx context.Context, tdpid string, notices io.Writer) (protocol.Warehouse, error) {
	return client.Dial(ctx, tdpid, notices)
}
