package entry

import (
	"errors"
	"strings"
	"testing"

	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/vars"
)

type chatty struct{}

func (*chatty) Run(c *Context) (bool, error) {
	for nr := range 10_000 {
		c.Log.Basicf("line %d.", nr)
	}
	return false, errors.New("the cause")
}

func TestAResultKeepsTheEndOfItsEntrysLog(t *testing.T) {
	c := &Context{Scope: host.Root(vars.New(nil), logs.New("entry", logs.Basic), nil), Ctx: t.Context()}
	Execute(c, &chatty{})
	if text := c.Result.LogText; !strings.HasSuffix(text, "ERROR: the cause\n") || strings.Contains(text, "line 0.") || len(text) > longestLogText {
		t.Errorf("got %d bytes: %.200s", len(text), text)
	}
}
