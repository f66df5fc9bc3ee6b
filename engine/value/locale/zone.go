package locale

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database
)

//go:embed zones.txt
var zoneTable string

// Java's own short ids, which the zone database lacks.
//
//nolint:misspell // these are zone ids
const shortZoneIDs = " ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo" +
	" AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns" +
	" CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris IET=America/Indiana/Indianapolis" +
	" IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi" +
	" PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh "

var locations sync.Map

// Zone finds a time zone by Java's id for it: Europe/Berlin, PST or GMT+05:45. A blank id is the machine's zone.
func Zone(id string) (*time.Location, error) {
	if id == "" {
		return time.Local, nil
	}
	if known, ok := locations.Load(id); ok {
		return known.(*time.Location), nil
	}
	location, ok := loadZone(id)
	if !ok {
		return nil, fmt.Errorf("there is no time zone %q; use a name such as Europe/Berlin, UTC or GMT+01:00", id)
	}
	known, _ := locations.LoadOrStore(id, location)
	return known.(*time.Location), nil
}

func loadZone(id string) (*time.Location, bool) {
	if offset, ok := strings.CutPrefix(id, "GMT"); ok && len(offset) > 1 && (offset[0] == '+' || offset[0] == '-') {
		return offsetZone(offset[0], offset[1:])
	}
	if hours, ok := map[string]int{"EST": -5, "MST": -7, "HST": -10}[id]; ok {
		return time.FixedZone(id, hours*3600), true
	}
	if _, rest, ok := strings.Cut(shortZoneIDs, " "+id+"="); ok {
		id, _, _ = strings.Cut(rest, " ")
	}
	location, err := time.LoadLocation(id)
	return location, err == nil
}

func offsetZone(sign byte, text string) (*time.Location, bool) {
	h, m, colon := strings.Cut(text, ":")
	if !colon && len(text) > 2 {
		h, m = text[:len(text)-2], text[len(text)-2:]
	}
	hours, errHours := strconv.ParseUint(h, 10, 8)
	minutes, errMinutes := strconv.ParseUint(cmp.Or(m, "0"), 10, 8)
	seconds := int(hours*3600 + minutes*60)
	if sign == '-' {
		seconds = -seconds
	}
	return time.FixedZone(fmt.Sprintf("GMT%c%02d:%02d", sign, hours, minutes), seconds),
		errHours == nil && errMinutes == nil && hours < 24 && minutes < 60
}

// ZoneNames is what a group of zones is called in English.
type ZoneNames struct {
	Short, Long             string
	ShortSummer, LongSummer string
	IDs                     []string
}

// AllZoneNames lists the named zones. Where several share a name, Java means the first.
var AllZoneNames = sync.OnceValue(func() []ZoneNames {
	var all []ZoneNames
	for line := range strings.Lines(zoneTable) {
		if cells := strings.Split(line, "|"); line[0] != '#' {
			all = append(all, ZoneNames{cells[0], cells[1], cells[2], cells[3], strings.Fields(cells[4])})
		}
	}
	return all
})

// NamesOf finds a zone's names. Zones such as GMT+05:45 have none.
func NamesOf(location *time.Location) (ZoneNames, bool) {
	all := AllZoneNames()
	i := slices.IndexFunc(all, func(n ZoneNames) bool { return slices.Contains(n.IDs, location.String()) })
	if i < 0 && location == time.Local {
		// Go does not always know the id of the machine's zone, but it knows its abbreviation.
		short, _ := time.Now().Zone()
		i = slices.IndexFunc(all, func(n ZoneNames) bool { return n.Short == short || n.ShortSummer == short })
	}
	if i < 0 {
		return ZoneNames{}, false
	}
	return all[i], true
}

// ZoneIDs lists the ids of the named zones, sorted.
func ZoneIDs() []string {
	var ids []string
	for _, names := range AllZoneNames() {
		ids = append(ids, names.IDs...)
	}
	slices.Sort(ids)
	return ids
}
