package delegates

import (
	"context"
	"errors"

	"spoon/engine/carte/client"
	"spoon/engine/carte/message"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/graph"
)

// Remote is the target that runs a document on a Carte server, Kettle's or ours.
type Remote struct {
	Server client.SlaveServer // with only a name, it is looked up for the document
	Export bool               // also send the documents that it refers to; without this the server reads them from its own files
}

func (t Remote) StartTransformation(ctx context.Context, doc *graph.Document, config TransExecutionConfiguration) (Handle, error) {
	if len(config.Preview) > 0 {
		return nil, errors.New("a preview cannot run on a server")
	}
	return t.start(ctx, doc, config.Configuration, func(m *message.Configuration) {
		m.SafeMode, m.KeepRows = message.Flag(config.SafeMode), config.KeepRows
	})
}

func (t Remote) StartJob(ctx context.Context, doc *graph.Document, config JobExecutionConfiguration) (Handle, error) {
	if config.Resume {
		return nil, errors.New("a job cannot be resumed on a server; start it at the entry that failed instead")
	}
	return t.start(ctx, doc, config.Configuration, func(m *message.Configuration) {
		m.StartEntry, m.StartNr = config.StartEntry.Name, config.StartEntry.Nr
	})
}

func (t Remote) start(ctx context.Context, doc *graph.Document, config ExecutionConfiguration, finish func(*message.Configuration)) (Handle, error) {
	var early []logs.Line // the handle is made last, and is to have these too
	gathering := config
	gathering.LogSinks = []logs.Sink{func(line logs.Line) { early = append(early, line) }}
	scope, err := Scope(doc, gathering)
	if err != nil {
		return nil, err
	}
	if t.Server.Host == "" {
		if t.Server, err = client.Find(scope, t.Server.Name); err != nil {
			return nil, err
		}
	}
	c, err := client.New(scope, t.Server)
	if err != nil {
		return nil, err
	}
	submission, err := t.submission(scope, config, finish)
	if err != nil {
		return nil, err
	}
	return c.Launch(ctx, submission, client.Watching{Sinks: config.LogSinks, MaxLogLines: config.MaxLogLines, Earlier: early}), nil
}

func (t Remote) submission(scope *host.Scope, config ExecutionConfiguration, finish func(*message.Configuration)) (s client.Submission, err error) {
	bundle, err := gather(scope, t.Export)
	if err != nil {
		return s, err
	}
	if config.Variables, err = bundle.variables(scope, config.Variables); err != nil {
		return s, err
	}
	settings, err := message.ConfigurationOf(config)
	if err != nil {
		return s, err
	}
	finish(&settings)
	s = client.Submission{Kind: scope.Doc.Kind(), Name: scope.Doc.Name()}
	if !t.Export {
		s.Body, err = message.Submission(bundle.documents[bundle.first], settings)
		return s, err
	}
	files, err := bundle.files()
	if err != nil {
		return s, err
	}
	if files[message.ConfigurationFile], err = settings.Element(s.Kind); err != nil {
		return s, err
	}
	s.Load = bundle.first
	s.Body, err = message.Package(files)
	return s, err
}

// runRemotely runs a job entry's document on the slave server that the entry names.
func runRemotely(ctx context.Context, child host.Child) (result.Result, error) {
	scope, from := child.Scope, child.Caller
	server, err := client.Find(from, child.Server)
	if err != nil {
		return result.Result{}, err
	}
	c, err := client.New(from, server)
	if err != nil {
		return result.Result{}, err
	}
	submission, err := Remote{server, child.Export}.submission(scope, ExecutionConfiguration{
		Parameters: scope.Given, Arguments: scope.Arguments, Previous: child.Previous, JobBatchID: scope.JobBatch.ID, LogLevel: scope.Log.Level(),
	}, func(*message.Configuration) {})
	if err != nil {
		return result.Result{}, err
	}
	scope.Log.Basicf("Running on the server %s", server.Name)
	if child.Detached {
		defer c.Close()
		id, err := c.Register(ctx, submission)
		if err == nil {
			err = c.Start(ctx, id)
		}
		return result.Result{OK: err == nil}, err
	}
	// What kept it from starting or ending has been logged, and counts in the result.
	outcome, _ := c.Launch(ctx, submission, client.Watching{Sinks: []logs.Sink{scope.Log.Relay}, MaxLogLines: 1}).Wait()
	if outcome.Stopped && ctx.Err() == nil {
		scope.Log.Errorf("It was stopped on the server %s", server.Name)
		outcome.Errors = max(outcome.Errors, 1)
	}
	return outcome, nil
}
