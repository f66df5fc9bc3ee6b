// Package message is what Carte and its clients say to each other: Kettle's XML,
// and the fuller JSON that our server gives to those who ask for it.
package message

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/xml"
	"io"
	"strings"
	"time"
)

// WebResult answers a command.
type WebResult struct {
	XMLName xml.Name `xml:"webresult"`
	Result  string   `xml:"result"`
	Message string   `xml:"message"`
	ID      string   `xml:"id"`
}

// The values of WebResult.Result.
const (
	OK    = "OK"
	Error = "ERROR"
)

// AcceptJSON is the Accept header that gets JSON from our server. Kettle's answers with XML all the same.
const AcceptJSON = "application/json, text/xml;q=0.9"

// Marshal writes a message as a document.
func Marshal(message any) ([]byte, error) {
	data, err := xml.MarshalIndent(message, "", "  ")
	return append(append([]byte(xml.Header), data...), '\n'), err
}

// Flag is written Y or N.
type Flag bool

func (f Flag) MarshalText() ([]byte, error) {
	if f {
		return []byte("Y"), nil
	}
	return []byte("N"), nil
}

func (f *Flag) UnmarshalText(text []byte) error {
	*f = Flag(bytes.EqualFold(text, []byte("Y")))
	return nil
}

const (
	dateLayout      = "2006/01/02 15:04:05.000"
	timestampLayout = "2006/01/02 15:04:05.000000000"
	secondsLayout   = "2006/01/02 15:04:05" // reads any fraction too
)

// Date is written in local time, and is blank when it is zero.
type Date time.Time

func (d Date) MarshalText() ([]byte, error) {
	if time.Time(d).IsZero() {
		return nil, nil
	}
	return []byte(time.Time(d).Local().Format(dateLayout)), nil
}

func (d *Date) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	t, err := time.ParseInLocation(secondsLayout, string(text), time.Local)
	*d = Date(t)
	return err
}

// largestPacked bounds what a log or a binary value may unpack to.
const largestPacked = 256 << 20

// pack is how Kettle puts bytes in XML: gzip, then base64.
func pack(data string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a Buffer does not fail
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func unpack(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(r, largestPacked))
	return string(data), err
}
