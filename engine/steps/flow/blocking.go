package flow

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
)

func init() {
	step.Register[BlockingStep](spec.About{
		ID: "BlockingStep", Name: "Blocking step", Category: "Flow", Icon: "flow/pause",
		Help: "Sends nothing until its input has ended, and then the last row or all rows.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// BlockingStep holds rows back until the last has come.
type BlockingStep struct {
	step.SameLayout
	PassAll   bool   `path:"pass_all_rows" label:"Pass all rows?"`
	Directory string `path:"directory" label:"Spool directory" is:"folder,vars" new:"%%java.io.tmpdir%%" when:"PassAll"`
	Prefix    string `path:"prefix" label:"Spool-file prefix" new:"block" when:"PassAll" inert:"temporary files have no names"`
	CacheSize int    `path:"cache_size" label:"Cache size (rows in memory)" default:"5000" when:"PassAll" inert:"rows spill when the memory budget is used up"`
	Compress  bool   `path:"compress" label:"Compress spool files?" new:"Y" when:"PassAll" inert:"temporary files are not compressed"`
}

func (*BlockingStep) Needs() step.Need { return step.NeedsPassed }

func (s *BlockingStep) Open(c *step.Context) (step.Work, error) {
	if !s.PassAll {
		return func() error { return sendLast(c) }, nil
	}
	store := spill.NewStore(c.Memory, c.TempFolder(s.Directory))
	c.Closing(store)
	return func() error {
		var all []spill.Held
		err := c.Each(func(b *row.Batch) error {
			held, err := store.Keep(b)
			all = append(all, held)
			return err
		})
		for i := 0; err == nil && i < len(all); i++ {
			var b *row.Batch
			if b, err = store.Take(all[i]); err == nil {
				all[i], err = spill.Held{}, c.Send(b)
			}
		}
		return err
	}, nil
}

func sendLast(c *step.Context) error {
	var last *row.Batch
	err := c.Each(func(b *row.Batch) error {
		last = b
		return nil
	})
	if err != nil || last == nil {
		return err
	}
	return c.Send(last.Slice(last.Len-1, last.Len))
}
