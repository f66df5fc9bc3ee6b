package conditions

import (
	"math"
	"time"

	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[Delay](spec.About{
		ID: "DELAY", Name: "Wait for", Category: category, Icon: "conditions/hourglass",
		Help: "Waits for a time. The errors of the entry before it still count.",
	}, entry.Traits{KeepsErrors: true})
}

// Delay waits.
type Delay struct {
	Time spec.Number `path:"maximumTimeout" label:"Maximum timeout" new:"0"`
	Unit string      `path:"scaletime" label:"Unit" is:"loose" default:"2" new:"0" choices:"0=Seconds|1=Minutes|2=Hours"`
}

func (s *Delay) Run(c *entry.Context) (bool, error) {
	unit := map[string]time.Duration{"0": time.Second, "1": time.Minute, "2": time.Hour}[s.Unit]
	return true, c.Sleep(min(time.Duration(max(c.NumberOr(s.Time, 0), 0)), math.MaxInt64/unit) * unit)
}
