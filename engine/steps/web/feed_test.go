package web

import (
	"testing"
	"time"
)

func TestTheZoneOfAnItemIsNeverGuessed(t *testing.T) {
	for text, want := range map[string]string{
		"Tue, 02 Jul 2024 10:00:00 GMT":          "10:00",
		"Tue, 02 Jul 2024 10:00:00 Z":            "10:00",
		"Tue, 02 Jul 2024 10:00:00 BST":          "09:00",
		"Tue, 02 Jul 2024 10:00:00 JST":          "01:00",
		"Tue, 02 Jul 2024 10:00:00 EEST":         "07:00",
		"Tue, 02 Jul 2024 10:00:00 AEST":         "00:00",
		"Tue, 02 Jul 2024 10:00:00 +0200 (CEST)": "08:00",
		"Tue, 02 Jul 2024 10:00:00 GMT+8":        "02:00",
		"Tue, 02 Jul 2024 10:00:00 GMT-0130":     "11:30",
		"Tue, 02 Jul 2024 10:00:00 +05:30":       "04:30",
		"Tue, 02 Jul 2024 10:00:00 IST":          "", // of India, Ireland or Israel
	} {
		got, err := feedItem{"pubDate": text}.published()
		if (err != nil) != (want == "") || err == nil && got.UTC().Format(time.DateTime) != "2024-07-02 "+want+":00" {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
}
