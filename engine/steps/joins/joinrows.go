package joins

import (
	"errors"
	"slices"
	"strings"

	"spoon/engine/condition"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[JoinRows](spec.About{
		ID: "JoinRows", Name: "Join rows (cartesian product)", Category: "Joins", Icon: "joins/cartesian",
		Help: "Combines each row of the main step with every row of each other input, and keeps the combinations that meet the condition.\n\n" +
			"The other inputs are read first and held, so make the largest one the main step. An input with no rows gives no rows.",
		Differences: []string{"The copies of a step are one input; Kettle multiplies them with each other."},
	}, step.Traits{Reads: step.ReadsNamed, SeparateInputs: true})
}

// JoinRows makes the cartesian product of its inputs.
type JoinRows struct {
	Directory string              `path:"directory" label:"Temp directory" is:"folder,vars" new:"%%java.io.tmpdir%%" inject:"TEMP_DIR"`
	Prefix    string              `path:"prefix" new:"out" inject:"TEMP_FILE_PREFIX" inert:"Temporary files name and remove themselves."`
	CacheSize int                 `path:"cache_size" default:"-1" new:"500" inject:"MAX_CACHE_SIZE" inert:"The memory budget decides when rows go to disk."`
	Main      string              `path:"main" label:"Main step to read from" is:"step" inject:"MAIN_STEP" help:"Its fields come first. With none, it is the step of the first hop."`
	Condition condition.Condition `path:"compare/condition"`
}

// steps lists the inputs with the main step first. As in Kettle, it changes places with the one that was.
func (s *JoinRows) steps(d *step.Design) []string {
	steps := slices.Clone(d.Inputs)
	if main := slices.IndexFunc(steps, func(name string) bool { return strings.EqualFold(name, s.Main) }); main > 0 {
		steps[0], steps[main] = steps[main], steps[0]
	}
	return steps
}

func (s *JoinRows) Layout(d *step.Design) (*row.Layout, error) {
	_, out, err := sideBySide(s.steps(d), d.From)
	return out, err
}

func (s *JoinRows) Open(c *step.Context) (step.Work, error) {
	steps := s.steps(c.Design(nil))
	if len(steps) == 0 {
		return nil, errors.New("it has no input")
	}
	store := spill.NewStore(c.Memory, c.TempFolder(s.Directory))
	c.Closing(store)
	return func() error {
		groups, someEmpty := make([]group, 1), false
		for _, name := range steps[1:] {
			all := pile{c: c, group: group{store: store}}
			if err := eachFrom(c, name, all.add); err != nil {
				return err
			}
			groups, someEmpty = append(groups, all.finish()), someEmpty || all.rows == nil
		}
		var p *product
		return eachFrom(c, steps[0], func(b *row.Batch) (err error) {
			if someEmpty {
				return nil
			}
			if p == nil {
				if p, err = s.newProduct(c, steps); err != nil {
					return err
				}
			}
			p.groups, groups[0] = groups, group{rows: b, to: b.Len}
			if err := p.cross(0); err != nil {
				return err
			}
			return p.flush()
		})
	}, nil
}

func eachFrom(c *step.Context, name string, do func(*row.Batch) error) error {
	stream, err := c.From(name)
	if err != nil {
		return err
	}
	return step.Each(stream, do)
}

func (s *JoinRows) newProduct(c *step.Context, steps []string) (*product, error) {
	each, out, err := sideBySide(steps, c.Design(nil).From)
	if err != nil {
		return nil, err
	}
	p := newProduct(c, each, out)
	if s.Condition.IsEmpty() {
		return p, nil
	}
	test, err := s.Condition.Compile(c.Values, out)
	unread := out.Others(spec.Of(s).Texts(spec.Field)...)
	p.send = func() error {
		if c.Ctx.Err() != nil {
			return step.ErrStopped
		}
		passed, _, failure := test.Split(p.partOfBatch(unread))
		if p.keep(passed); len(passed) > 0 {
			if err := c.Send(p.batch()); err != nil {
				return err
			}
		}
		return failure
	}
	return p, err
}

// partOfBatch leaves some columns nil, since most combinations may fail the condition.
func (p *product) partOfBatch(without []int) *row.Batch {
	b := &row.Batch{Layout: p.out, Len: p.count, Columns: make([]*value.Column, 0, p.out.Len())}
	for input, source := range p.sources {
		for _, column := range source.Columns {
			if slices.Contains(without, len(b.Columns)) {
				b.Columns = append(b.Columns, nil)
			} else {
				b.Columns = append(b.Columns, column.Take(p.places[input]))
			}
		}
	}
	return b
}

// keep drops all but some of the picked rows.
func (p *product) keep(rows []int32) {
	for input, places := range p.places {
		for i, kept := range rows {
			places[i] = places[kept]
		}
		p.places[input] = places[:len(rows)]
	}
	p.count = len(rows)
}
