package trans

import (
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/graph"
)

// partitionsOf gives the ids of a step's partitions, or nil when it is not partitioned.
func (t *Trans) partitionsOf(node *graph.Node) ([]string, error) {
	p := node.Partitioning()
	switch {
	case p.Method == graph.PartitionNone || p.Schema == "":
		return nil, nil
	case p.Method != graph.PartitionMirror && p.Method != graph.PartitionRemainder:
		return nil, fmt.Errorf("the partitioning method %q is not supported", p.Method)
	}
	schemas := t.meta.PartitionSchemas()
	at := slices.IndexFunc(schemas, func(s graph.PartitionSchema) bool { return strings.EqualFold(s.Name, p.Schema) })
	if at < 0 {
		return nil, fmt.Errorf("there is no partition schema %q", p.Schema)
	}
	ids := schemas[at].IDs
	if len(ids) == 0 && schemas[at].Dynamic {
		count, _ := strconv.Atoi(t.scope.Vars.Expand(schemas[at].PerSlave))
		for nr := range min(count, mostCopies+1) {
			ids = append(ids, "PDyn"+strconv.Itoa(nr))
		}
	}
	if len(ids) == 0 || len(ids) > mostCopies {
		return nil, fmt.Errorf("the partition schema %q must have from 1 to %d partitions", p.Schema, mostCopies)
	}
	return ids, nil
}

// PartitionOf is the partition, of so many, that Kettle's "remainder of division" gives value i of the column.
// Partitions often name files and tables, so this follows Java's hash codes.
func PartitionOf(c *value.Column, i, count int) int {
	var key int64
	switch v := c.Value(i); {
	case v.IsNull() || c.Type == value.String && v.Text() == "":
		key = nullHashes[c.Type]
	case c.Type == value.Integer:
		key = v.Int()
	default:
		key = int64(javaHash(v))
	}
	nr := int(key % int64(count))
	return max(nr, -nr)
}

var nullHashes = [...]int64{
	value.Boolean: 1, value.Date: 2, value.Number: 4, value.String: 8, value.Integer: 16, value.BigNumber: 32,
	value.Binary: 64, value.Timestamp: 128, value.Inet: 256,
}

func javaHash(v value.Value) int32 {
	fold := func(bits uint64) int32 { return int32(bits ^ bits>>32) }
	var hash int32
	switch v.Type() {
	case value.Boolean:
		if hash = 1237; v.Bool() {
			hash = 1231
		}
	case value.Number:
		hash = fold(math.Float64bits(v.Float()))
	case value.Date, value.Timestamp:
		hash = fold(uint64(v.Int()))
	case value.BigNumber:
		hash = decimalHash(v.Big())
	case value.Binary:
		hash = 1
		for _, b := range []byte(v.Text()) {
			hash = 31*hash + int32(int8(b))
		}
	case value.Inet:
		address, _ := netip.ParseAddr(v.Text())
		for _, b := range address.AsSlice() {
			hash = hash<<8 | int32(b)
		}
	default:
		var units [2]uint16
		for _, r := range v.Text() {
			for _, unit := range utf16.AppendRune(units[:0], r) {
				hash = 31*hash + int32(unit)
			}
		}
	}
	return hash
}

func decimalHash(d *apd.Decimal) int32 {
	var hash int32
	digits := d.Coeff.MathBigInt()
	for word := (digits.BitLen()+31)/32 - 1; word >= 0; word-- {
		part := new(big.Int).Rsh(digits, uint(32*word))
		hash = 31*hash + int32(part.And(part, big.NewInt(math.MaxUint32)).Uint64())
	}
	if d.Negative {
		hash = -hash
	}
	return 31*hash - d.Exponent
}
