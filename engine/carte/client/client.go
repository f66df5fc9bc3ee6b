package client

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"spoon/engine/carte/message"
	"spoon/engine/charset"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/webclient"
	"spoon/graph"
)

// Client sends one server its requests. It is safe for concurrent use.
type Client struct {
	name, url string
	web       *webclient.Client
}

// New makes a client, with the scope's variables. It connects to nothing yet.
func New(scope *host.Scope, server SlaveServer) (*Client, error) {
	s := spec.Expand(&server, scope.Vars.Expand)
	web, err := webclient.New(scope, webclient.Options{
		User: s.User, Password: s.Password, ProxyHost: s.ProxyHost, ProxyPort: s.ProxyPort, ConnectTimeout: "10000", ReadTimeout: "60000",
		Direct: func(host string) bool {
			return slices.ContainsFunc(strings.Split(s.Direct, "|"), func(pattern string) bool {
				matches, _ := path.Match(strings.TrimSpace(pattern), host) // a faulty pattern matches nothing
				return matches
			})
		},
	})
	if err != nil {
		return nil, fmt.Errorf("the slave server %s: %w", s.Name, err)
	}
	return &Client{name: s.Name, url: s.URL(), web: web}, nil
}

// Close ends the connections that were kept.
func (c *Client) Close() error { return c.web.Close() }

// PageURL is the address of the server's status page.
func (c *Client) PageURL() string { return c.url + "status/" }

// Refusal is a server's answer that it will not do as asked. Any other error means that no answer came, or a garbled one.
type Refusal struct {
	Server  string
	Status  int
	Message string
}

func (r *Refusal) Error() string { return fmt.Sprintf("the server %s: %s", r.Server, r.Message) }

// RunID names a run on a server.
type RunID struct {
	Kind     graph.Kind
	Name, ID string
}

func (r RunID) query(more ...string) []string {
	return append([]string{"name", r.Name, "id", r.ID}, more...)
}

// answer is a reply that is no refusal.
type answer struct {
	data   []byte
	isJSON bool
}

func (a answer) into(message any) error {
	unmarshal := xml.Unmarshal
	if a.isJSON {
		unmarshal = json.Unmarshal
	}
	if err := unmarshal(a.data, message); err != nil {
		return fmt.Errorf("the answer is not Carte's: %w", err)
	}
	return nil
}

// ask sends a request, whose query is names and values in turn.
func (c *Client) ask(ctx context.Context, request webclient.Request, endpoint string, query ...string) (answer, error) {
	request.URL = c.url + endpoint + "/"
	request.Headers = []webclient.Pair{{Name: "Accept", Value: message.AcceptJSON}}
	for pair := range slices.Chunk(append(query, "xml", "Y"), 2) {
		request.Query = append(request.Query, webclient.Pair{Name: pair[0], Value: pair[1]})
	}
	response, err := c.web.Do(ctx, request)
	if err != nil {
		return answer{}, err
	}
	defer response.Close()
	text, err := response.Text(charset.UTF8)
	if err != nil {
		return answer{}, err
	}
	a := answer{[]byte(text), strings.HasPrefix(response.Header.Get("Content-Type"), "application/json")}
	var verdict message.WebResult
	switch {
	case !a.isJSON && a.into(&verdict) == nil && !strings.EqualFold(verdict.Result, message.OK):
		cause, _, _ := strings.Cut(strings.TrimSpace(verdict.Message), "\tat ") // Kettle adds its call stack
		return a, &Refusal{c.name, response.Status, strings.TrimSpace(cause)}
	case response.Status == http.StatusUnauthorized:
		return a, &Refusal{c.name, response.Status, "the user name or the password is wrong"}
	case response.Err() != nil:
		return a, &Refusal{c.name, response.Status, response.Err().Error()}
	}
	return a, nil
}

func (c *Client) command(ctx context.Context, request webclient.Request, endpoint string, query ...string) (id string, err error) {
	a, err := c.ask(ctx, request, endpoint, query...)
	if err != nil {
		return "", err
	}
	var verdict message.WebResult
	err = a.into(&verdict)
	return verdict.ID, err
}

// order uses POST, which a broken connection does not make the transport send twice.
func (c *Client) order(ctx context.Context, endpoint string, query []string) error {
	_, err := c.command(ctx, webclient.Request{Method: http.MethodPost}, endpoint, query...)
	return err
}

// Overview lists the server's runs.
func (c *Client) Overview(ctx context.Context) (o message.Overview, err error) {
	a, err := c.ask(ctx, webclient.Request{}, "status")
	if err != nil {
		return o, err
	}
	if a.isJSON {
		err = a.into(&o)
		return o, err
	}
	var status message.ServerStatus
	err = a.into(&status)
	return status.Overview(), err
}

// Wanted says how much of a run's state to fetch. The zero value is its whole log and all its entries.
type Wanted struct {
	FromLine int
	Since    time.Time // a Run's Time: only the entries that started or ended since
	Rows     bool      // the rows and files of the result, and the kept rows
}

// Status gives a run's state.
func (c *Client) Status(ctx context.Context, id RunID, wanted Wanted) (r message.Run, err error) {
	query := id.query("from", strconv.Itoa(wanted.FromLine))
	if !wanted.Since.IsZero() {
		query = append(query, "since", wanted.Since.Format(time.RFC3339Nano))
	}
	if wanted.Rows {
		query = append(query, "sendResult", "Y")
	}
	a, err := c.ask(ctx, webclient.Request{}, message.Word(id.Kind)+"Status", query...)
	if err != nil {
		return r, err
	}
	if a.isJSON {
		err = a.into(&r)
		return r, err
	}
	var status interface{ Run() (message.Run, error) } = new(message.TransStatus)
	if id.Kind == graph.Job {
		status = new(message.JobStatus)
	}
	if err := a.into(status); err != nil {
		return r, err
	}
	return status.Run()
}

// Submission is a document that is ready to be sent.
type Submission struct {
	Kind graph.Kind
	Name string
	Body []byte // from message.Submission, or from message.Package
	Load string // the document's file in a package, or blank
}

// Register hands the server a document.
func (c *Client) Register(ctx context.Context, s Submission) (RunID, error) {
	request := webclient.Request{Method: http.MethodPost, Body: webclient.Bytes(s.Body), ContentType: "text/xml;charset=UTF-8"}
	endpoint, query := "register"+message.Title(s.Kind), []string(nil)
	if s.Load != "" {
		request.ContentType, endpoint, query = "binary/zip", "registerPackage", []string{"type", message.Word(s.Kind), "load", s.Load}
	}
	id, err := c.command(ctx, request, endpoint, query...)
	return RunID{s.Kind, s.Name, id}, err
}

// Start starts a run that was registered.
func (c *Client) Start(ctx context.Context, id RunID) error {
	if id.Kind == graph.Job {
		return c.order(ctx, "startJob", id.query())
	}
	if err := c.order(ctx, "prepareExec", id.query()); err != nil {
		return err
	}
	return c.order(ctx, "startExec", id.query())
}

// TogglePause pauses a run, or resumes one that is paused. Kettle cannot pause a job.
func (c *Client) TogglePause(ctx context.Context, id RunID) error {
	return c.order(ctx, "pause"+message.Title(id.Kind), id.query())
}

// Stop stops a run. Safely lets the rows or entries under way finish.
func (c *Client) Stop(ctx context.Context, id RunID, safely bool) error {
	query := id.query()
	if safely {
		query = id.query("inputOnly", "Y")
	}
	return c.order(ctx, "stop"+message.Title(id.Kind), query)
}

// Remove takes a run off the server's list.
func (c *Client) Remove(ctx context.Context, id RunID) error {
	return c.order(ctx, "remove"+message.Title(id.Kind), id.query())
}

// Side is where a step is sniffed.
type Side string

// The sides of a step.
const (
	Input  Side = "input"
	Output Side = "output"
)

// Sniff collects the next rows that pass a step copy. Our server answers with those that it has before ctx's time is up.
func (c *Client) Sniff(ctx context.Context, id RunID, side Side, step string, copyNr, n int) ([]*row.Batch, error) {
	if id.Kind == graph.Job {
		return nil, errors.New("a job has no steps to sniff")
	}
	query := []string{"trans", id.Name, "id", id.ID, "step", step, "copynr", strconv.Itoa(copyNr), "type", string(side), "lines", strconv.Itoa(n)}
	if end, limited := ctx.Deadline(); limited {
		query = append(query, "wait", strconv.FormatInt(time.Until(end).Milliseconds()*2/3, 10))
	}
	a, err := c.ask(ctx, webclient.Request{}, "sniffStep", query...)
	if err != nil {
		return nil, err
	}
	var sniffed message.Sniffed
	if err := a.into(&sniffed); err != nil {
		return nil, err
	}
	return message.Table{Fields: sniffed.Fields, Rows: sniffed.Rows}.Batches()
}

// ShutDown asks the server to end.
func (c *Client) ShutDown(ctx context.Context) error {
	_, err := c.ask(ctx, webclient.Request{}, "stopCarte")
	return err
}
