package e2e_test

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"

	"terrarium/internal/catalog"
	"terrarium/internal/client"
	"terrarium/internal/home"
	"terrarium/internal/protocol"
	"terrarium/internal/session/sessiontest"
)

var (
	faults = flag.Int("faults", 12, "how many kills or full disks each crash test brings about")
	seed   = flag.Uint64("seed", 1, "the seed of the crash tests' work, and of the moments of their faults")
)

const (
	jobsAtOnce = 2
	stepsInJob = 12
)

// trial is a warehouse that suffers faults while jobs run, each in a database of its own.
type trial struct {
	site
	place  home.Warehouse
	random *rand.Rand
	models [jobsAtOnce]model
	// acknowledged counts the transactions that must have lasted.
	acknowledged int
}

func newTrial(s site) *trial {
	r := &trial{site: s, place: home.Warehouse{Home: home.Home(s.home), Name: "prod"}, random: rand.New(rand.NewPCG(*seed, 0))}
	for i := range r.models {
		r.models[i] = model{}
	}
	s.configure(`memory_limit = "512MiB"`) // With little memory, checkpoints come often.
	s.Cleanup(func() {
		if log, _ := os.ReadFile(r.place.LogFile()); s.Failed() {
			s.Logf("the server's log:\n%s", log)
		}
	})
	return r
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (r *trial) socket() string {
	socket, err := r.place.Socket()
	r.check(err)
	return socket
}

// job is a client's process, with the steps that it was given.
type job struct {
	*exec.Cmd
	output *bufio.Scanner
	steps  []step
	// done counts the steps that were acknowledged, and failure is what the next one met.
	done    int
	failure string
}

func (r *trial) startJobs() (jobs []*job) {
	for i, m := range r.models {
		j := &job{Cmd: exec.Command(os.Args[0])}
		for range stepsInJob {
			j.steps = append(j.steps, nextStep(r.random, m))
			m = j.steps[len(j.steps)-1].after
		}
		input, err := json.Marshal(j.steps)
		r.check(err)
		j.Stdin, j.Env = bytes.NewReader(input), []string{socketVariable + "=" + r.socket(), fmt.Sprint(userVariable, "=job", i)}
		j.output = r.start(j.Cmd)
		jobs = append(jobs, j)
	}
	return jobs
}

// follow reads a job's output until so many steps are done, or to its end.
func (j *job) follow(steps int) {
	for j.done < steps && j.output.Scan() {
		if j.failure += j.output.Text(); j.failure == "" {
			j.done++
		}
	}
}

func awaitJobs(jobs []*job) {
	for _, j := range jobs {
		j.follow(len(j.steps) + 1)
		_ = j.Wait()
	}
}

// verify fails unless each database holds exactly what its job's acknowledged steps left. The step after
// them may be there too, wholly, unless the job was told that it had failed.
func (r *trial) verify(jobs []*job) {
	r.awaitLogoffs()
	for i, j := range jobs {
		allowed := []model{r.models[i]}
		for _, s := range j.steps {
			allowed = append(allowed, s.after)
		}
		allowed = allowed[j.done:min(j.done+2, len(allowed))]
		switch {
		case strings.Contains(j.failure, "was committed"):
			allowed = allowed[1:]
		case j.failure != "" && !strings.Contains(j.failure, client.ErrLost.Error()):
			allowed = allowed[:1]
		}
		found := r.read(fmt.Sprint("job", i))
		if !slices.ContainsFunc(allowed, func(m model) bool { return maps.Equal(m, found) }) {
			r.Fatalf("after %d of the steps %v and the failure %q\nfound %v\nwant one of %v", j.done, j.steps, j.failure, found, allowed)
		}
		r.models[i], r.acknowledged = found, r.acknowledged+j.done
	}
	spills, err := filepath.Glob(filepath.Join(r.place.Dir(), "*.tmp", "*"))
	if r.check(err); len(spills) > 0 {
		r.Fatalf("%v are left", spills)
	}
}

// awaitLogoffs returns when the warehouse has a server that is done with the jobs that have gone.
func (r *trial) awaitLogoffs() {
	for {
		r.run(r.bteq("prod"))
		if status, err := client.Status(r.Context(), r.place); r.Failed() || err == nil && status.Sessions == 0 {
			return
		}
	}
}

func (r *trial) read(database string) model {
	logon, err := client.Socket(r.socket()).Logon(r.Context(), protocol.Logon{User: database})
	r.check(err)
	defer logon.Close()
	s, found := sessiontest.Of(r.T, logon), model{}
	for _, table := range s.Query("SELECT TableName FROM DBC.TablesV WHERE DatabaseName = USER") {
		var c content
		_, err := fmt.Sscanf(s.Query("SELECT CAST(COUNT(*) AS BIGINT), CAST(ZEROIFNULL(SUM(n)) AS BIGINT) FROM " + table)[0], "%d|%d", &c.Rows, &c.Total)
		r.check(err)
		c.Columns = int64(len(s.Must("SELECT * FROM " + table + " WHERE 1 = 0").Columns))
		found[table] = c
	}
	return found
}

// audit looks into the file, where the engine must have just the tables and columns that the catalog names.
func (r *trial) audit() {
	r.run(r.command("terrarium", "stop"))
	db, err := sql.Open("duckdb", r.place.DataFile())
	r.check(err)
	defer db.Close()
	pairs := func(query string) map[string]string {
		rows, err := db.Query(query)
		r.check(err)
		found := map[string]string{}
		for rows.Next() {
			var key, value string
			r.check(rows.Scan(&key, &value))
			if _, twice := found[key]; twice {
				r.Errorf("%s is there twice", key)
			}
			found[key] = value
		}
		r.check(rows.Err())
		return found
	}
	objects, err := catalog.Decode(pairs("SELECT key, arg_max(record, rowid) AS latest FROM terrarium_catalog GROUP BY key HAVING latest <> ''"))
	r.check(err)
	want := map[string]string{"terrarium_catalog": "2"}
	for _, object := range objects {
		for _, table := range object.EngineTables() {
			want[table.Name] = fmt.Sprint(len(table.Fields))
		}
	}
	if got := pairs("SELECT table_name, column_count::VARCHAR FROM duckdb_tables()"); !maps.Equal(got, want) {
		r.Errorf("the engine has %v\nand the catalog %v", got, want)
	}
}

func (r *trial) pause(most time.Duration) { time.Sleep(time.Duration(r.random.Int64N(int64(most)))) }

// killStartingServer strikes while a server creates its file, or recovers from the last kill.
func (r *trial) killStartingServer() {
	server := r.command("terrarium", protocol.LocalServerCommand, "prod")
	r.check(server.Start())
	r.pause(80 * time.Millisecond)
	r.check(server.Process.Kill())
	_ = server.Wait()
}

func TestKillsLoseNothingAndLeaveNothingHalfDone(t *testing.T) {
	r := newTrial(newSite(t))
	r.killStartingServer()
	r.awaitLogoffs()
	var servers, clients, starts int
	for servers+clients < *faults {
		server, jobs := r.server(), r.startJobs()
		victim := jobs[r.random.IntN(len(jobs))]
		victim.follow(1 + r.random.IntN(stepsInJob-2))
		r.pause(30 * time.Millisecond)
		killed := &clients
		if r.random.IntN(3) == 0 {
			_ = victim.Process.Kill()
		} else {
			killed = &servers
			r.kill(server, syscall.SIGKILL)
		}
		awaitJobs(jobs)
		if victim.done < stepsInJob { // A kill that came too late does not count.
			*killed++
		}
		if again := r.random.IntN(4) == 0; again && killed == &servers {
			r.killStartingServer()
			starts++
		}
		for _, j := range jobs {
			if j.failure != "" && !strings.Contains(j.failure, client.ErrLost.Error()) {
				t.Fatalf("%v failed: %s", j.steps[j.done], j.failure)
			}
		}
		r.verify(jobs)
	}
	r.audit()
	t.Logf("killed %d servers and %d clients at work, and %d servers in recovery; %d acknowledged transactions lasted", servers, clients, starts, r.acknowledged)
}

func TestSpillFilesOfAKilledServerAreRemoved(t *testing.T) {
	r := newTrial(newSite(t))
	r.awaitLogoffs()
	r.kill(r.server(), syscall.SIGKILL)
	r.awaitExit(r.place)
	r.check(os.MkdirAll(r.place.DataFile()+".tmp/duckdb_temp_storage_DEFAULT-0.tmp", 0o700))
	r.verify(nil)
}
