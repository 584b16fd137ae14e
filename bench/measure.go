package main

import (
	"fmt"
	"slices"
	"time"
)

// workload is one piece of work. Its first entry is Terrarium's.
type workload struct {
	name string
	// goal is the wanted ratio of the first peer's time to ours, or 0.
	goal    float64
	prepare func(*lab) []entry
}

// entry is one system's way to do a workload. Only run is timed.
type entry struct {
	system string
	reset  func()
	run    func()
	answer func() []string
	tidy   func()
}

// figures are an entry's median time and peak memory.
type figures struct {
	system string
	time   time.Duration
	memory int64
}

// leastTime gives short workloads more rounds, as their times vary the most.
const leastTime = 15 * time.Second

// measure runs the entries in turn. The first round is not timed: it compares the answers and watches memory.
func (w workload) measure(o options, runs int) ([]figures, error) {
	l := openLab(o)
	defer l.close()
	entries := l.available(w.prepare(l))
	l.restart()
	measured, times := make([]figures, len(entries)), make([][]time.Duration, len(entries))
	var ours []string
	for round, began := 0, time.Now(); round <= runs || time.Since(began) < time.Duration(float64(leastTime)*o.scale); round++ {
		for i, e := range entries {
			if e.reset != nil {
				e.reset()
			}
			if start := time.Now(); round > 0 {
				e.run()
				times[i] = append(times[i], time.Since(start))
				slices.Sort(times[i])
				measured[i].time = times[i][round/2]
			} else if measured[i] = (figures{system: e.system, memory: l.peakMemory(e.system, e.run)}); i == 0 {
				ours = e.answer()
			} else if err := compare(ours, e.answer()); err != nil {
				return nil, fmt.Errorf("the answer differs from that of %s: %w", e.system, err)
			}
			if e.tidy != nil {
				e.tidy()
			}
		}
	}
	return measured, nil
}
