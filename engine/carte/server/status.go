package server

import (
	"context"
	"encoding/xml"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/process"

	"spoon/engine/analysis"
	"spoon/engine/carte/message"
	"spoon/engine/encr"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/vars"
	"spoon/graph"
)

func (s *Server) status(c *call) error {
	if c.wantsPage() {
		return c.sendPage()
	}
	o := message.Overview{Machine: s.machine(), Name: s.config.Name}
	for _, r := range slices.Backward(s.runs.all()) {
		state, _ := s.stateOf(r, false)
		o.Runs = append(o.Runs, state)
	}
	if message.SortRuns(o.Runs); c.wantsJSON() {
		return c.sendJSON(o)
	}
	return c.sendXML(http.StatusOK, o.ServerStatus())
}

// machine leaves out what the system does not tell.
func (s *Server) machine() message.Machine {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	m := message.Machine{
		Status: "Online", MemoryTotal: memory.HeapSys - memory.HeapReleased, MemoryFree: memory.HeapIdle - memory.HeapReleased,
		Cores: runtime.NumCPU(), UpMillis: time.Since(s.born).Milliseconds(), Threads: runtime.NumGoroutine(),
		OS: strings.ToUpper(runtime.GOOS[:1]) + runtime.GOOS[1:], Arch: runtime.GOARCH,
	}
	if s.runs.isClosed() {
		m.Status = "Shutting down"
	}
	m.OSVersion, _ = host.KernelVersion()
	if average, err := load.Avg(); err == nil {
		m.Load = average.Load1
	}
	if times, err := (&process.Process{Pid: int32(os.Getpid())}).Times(); err == nil {
		m.CPUTime = time.Duration((times.User + times.System) * float64(time.Second))
	}
	return m
}

func (s *Server) stateOf(r *run, detailed bool) (message.Run, *attempt) {
	now := time.Now() // before the state, so that no later change is older
	a, changed := s.runs.latest(r)
	state := a.snapshot(detailed)
	state.Kind, state.ID, state.Name, state.Time, state.Logged = r.kind, r.id, r.name, now, changed
	return state, a
}

func (s *Server) runStatus(c *call, kind graph.Kind) error {
	r, err := s.runs.find(kind, c.get("name"), c.get("id"))
	if c.wantsPage() {
		if err == nil && c.get("id") == "" {
			http.Redirect(c.ResponseWriter, c.Request, "?id="+r.id, http.StatusFound)
			return nil
		}
		return c.sendPage()
	}
	if err != nil {
		return err
	}
	state, a := s.stateOf(r, true)
	s.addLog(&state, r, c.number("from", 0))
	if since, err := time.Parse(time.RFC3339Nano, c.get("since")); err == nil {
		state.Entries = slices.DeleteFunc(slices.Clone(state.Entries), func(e job.EntryResult) bool {
			return e.Started.Before(since) && e.Ended.Before(since)
		})
	}
	if a != nil {
		// Our own client asks once more, for the rows.
		told := state.Result != nil && (c.on("sendResult") || !c.wantsJSON())
		a.locked(func() { a.awaited = map[bool]time.Time{false: state.Time}[told] })
	}
	if state.Result != nil && !c.on("sendResult") {
		brief := *state.Result
		brief.Rows, brief.Files = nil, nil
		state.Result, state.Kept = &brief, nil
	}
	switch {
	case c.wantsJSON():
		return c.sendJSON(state)
	case kind == graph.Job:
		return c.sendXML(http.StatusOK, state.JobStatus())
	}
	return c.sendXML(http.StatusOK, state.TransStatus())
}

func (c *call) number(name string, fallback int) int {
	if n, err := strconv.Atoi(c.get(name)); err == nil {
		return n
	}
	return fallback
}

func (s *Server) addLog(state *message.Run, r *run, from int) {
	lines, next := r.log.Log(from)
	for s.config.LogAge > 0 && len(lines) > 0 && time.Since(lines[0].Time) > s.config.LogAge {
		lines = lines[1:]
	}
	// Some clients unpack the log even when there is nothing new, which a nil one does not allow.
	state.Lines, state.FirstLine, state.NextLine = append([]logs.Line{}, lines...), next-len(lines), next
}

// longestSniff is in milliseconds, and less than clients wait for an answer.
const longestSniff = 30000

func (s *Server) sniff(c *call) error {
	r, err := s.runs.find(graph.Transformation, c.get("trans"), c.get("id"))
	if err != nil {
		return err
	}
	var rows []*row.Batch
	if handle, err := s.handleOf(r); err == nil && c.number("lines", 0) > 0 {
		sniff := handle.Sniff
		if strings.EqualFold(c.get("type"), "input") {
			sniff = handle.(execution.InputSniffer).SniffInput
		}
		ctx, cancel := context.WithTimeout(c.Context(), time.Duration(min(c.number("wait", longestSniff), longestSniff))*time.Millisecond)
		defer cancel()
		if rows, err = sniff(ctx, c.get("step"), c.number("copynr", 0), min(c.number("lines", 0), mostKeptRows)); err != nil {
			return refusal{http.StatusNotFound, err}
		}
	}
	table := message.TableOf(row.WithoutOmitted(rows))
	return c.sendXML(http.StatusOK, message.Sniffed{Fields: table.Fields, Count: len(table.Rows), Rows: table.Rows})
}

// properties gives kettle.properties without its secrets, as Java's XML, encoded as Kettle does a password.
func (s *Server) properties(c *call) error {
	data, err := os.ReadFile(vars.PropertiesFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	all, err := vars.ParseProperties(data)
	if err != nil {
		return errors.New("the server's kettle.properties cannot be read")
	}
	type entry struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	}
	var list struct {
		XMLName xml.Name `xml:"properties"`
		Entries []entry  `xml:"entry"`
	}
	for _, name := range all.Keys() {
		if text, _ := all.Get(name); !analysis.IsSecretName(name) && !strings.HasPrefix(text, encr.Prefix) && analysis.Redact(text) == text {
			list.Entries = append(list.Entries, entry{name, text})
		}
	}
	if data, err = xml.Marshal(list); err != nil {
		return err
	}
	encoded, err := encr.Encoder{}.Encode(xml.Header + `<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">` + string(data))
	if err == nil {
		c.send(http.StatusOK, "text/plain", []byte(encoded))
	}
	return err
}
