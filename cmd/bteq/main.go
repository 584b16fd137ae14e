// Bteq runs Teradata BTEQ scripts on a Terrarium warehouse.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/term"

	"terrarium/internal/bteq"
	"terrarium/internal/bteq/terminal"
	"terrarium/internal/client"
	"terrarium/internal/heap"
	"terrarium/internal/home"
	"terrarium/internal/protocol"
)

// grace is how long a run that was told to end may stay stuck, as on a pipe that nobody reads.
const grace = 2 * time.Second

func main() { os.Exit(run()) }

func run() int {
	heap.Loosen()
	config := bteq.Config{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Dial: dial}
	release := func() {}
	if t := openTerminal(); t != nil {
		config.Terminal, release = t, func() { _ = t.Close() }
	}
	defer release()

	ctx, stop := watchSignals(config.Terminal != nil)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		release()
		fmt.Fprintf(os.Stderr, " *** Error: BTEQ was told to end: %v.\n", context.Cause(ctx))
		os.Exit(12)
	})()
	return bteq.Main(ctx, config)
}

// watchSignals returns a context that the signals which end a run cancel.
func watchSignals(interactive bool) (context.Context, context.CancelFunc) {
	endings, disarmed := []os.Signal{syscall.SIGHUP, os.Interrupt}, []os.Signal{syscall.SIGPIPE}
	if interactive {
		endings, disarmed = endings[:1], append(disarmed, os.Interrupt)
	}
	// Catching a signal that nobody waits for, unlike ignoring it, does not pass to child processes.
	signal.Notify(make(chan os.Signal, 1), disarmed...)
	// What nohup or a shell's & has turned off stays off.
	endings = slices.DeleteFunc(endings, signal.Ignored)
	return signal.NotifyContext(context.Background(), append(endings, syscall.SIGTERM)...)
}

func dial(ctx context.Context, tdpid string, notices io.Writer) (protocol.Warehouse, error) {
	return client.Dial(ctx, tdpid, notices)
}

// openTerminal returns nil unless a person is typing.
func openTerminal() *terminal.Terminal {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	history := ""
	if folder, err := home.Find(); err == nil {
		history = filepath.Join(string(folder), "bteq_history")
	}
	t, err := terminal.Open(history)
	if err != nil {
		return nil
	}
	return t
}
