package job

import (
	"encoding/json"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/step"
)

// Carried is a result whose rows survive JSON, which has no place for NaN or for bytes that are not text.
type Carried struct{ result.Result }

type savedResult struct {
	result.Result
	Rows []savedBatch `json:",omitempty"`
}

type savedBatch struct {
	Layout *row.Layout
	Len    int
	Data   []byte
}

func (c Carried) MarshalJSON() ([]byte, error) {
	saved := savedResult{Result: c.Result}
	for _, b := range c.Rows {
		saved.Rows = append(saved.Rows, savedBatch{b.Layout, b.Len, spill.Encode(nil, b)})
	}
	return json.Marshal(saved)
}

func (c *Carried) UnmarshalJSON(data []byte) (err error) {
	defer step.Recover(&err)
	var saved savedResult
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	c.Result = saved.Result
	for _, b := range saved.Rows {
		batch, err := spill.Decode(b.Data, b.Layout, b.Len)
		if err != nil {
			return err
		}
		c.Rows = append(c.Rows, batch)
	}
	return nil
}
