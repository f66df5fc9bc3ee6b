package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

// echo answers with the request, and with the status that its path names.
func echo(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			w.WriteHeader(status)
			return
		}
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		_, _ = fmt.Fprintf(w, "%s %s [%s] [%s] [%s] %s", r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("X-Name"), user+password, body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestCalls(t *testing.T) {
	url := echo(t)
	file := filepath.Join(t.TempDir(), "a.xml")
	if err := os.WriteFile(file, []byte("<a/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings := func(id, tags string) step.Settings {
		return steptest.FromXML(t, id, "<url>"+url+"/p</url><result><name>r</name><code>s</code></result>"+tags)
	}
	const (
		out      = " | r | s:Integer\n"
		inField  = "<urlInField>Y</urlInField><urlField>u</urlField>"
		argument = "<name>v</name><parameter>q</parameter>"
	)
	steptest.Check(t,
		steptest.Case{
			Name: "REST", Settings: settings("Rest", `<dynamicMethod>Y</dynamicMethod><methodFieldName>m</methodFieldName><bodyField>v</bodyField>
				<applicationType>JSON</applicationType><httpLogin>ann</httpLogin><httpPassword>Encrypted 2be98afc86aa7f2e4cb79ce10cc9da0ce</httpPassword>
				<headers><header><field>m</field><name>X-Name</name></header></headers>
				<parameters><parameter><field>v</field><name>q</name></parameter></parameters>
				<matrixParameters><matrixParameter><field>m</field><name>x</name></matrixParameter></matrixParameters>`),
			In: "m | v\nPUT | é&\nGET | 1\nnull | 2",
			Want: "m | v" + out + "PUT | é& | PUT /p;x=PUT?q=%C3%A9%26 [application/json] [PUT] [annroot] é& | 200\n" +
				`GET | 1 | "GET /p;x=GET?q=1 [] [GET] [annroot] " | 200`,
			WantRejected: "m | v | error_field\nnull | 2 | null",
		},
		steptest.Case{
			Name: "REST hands on every status", Settings: settings("Rest", "<method>GET</method><bodyField>gone</bodyField>"+inField),
			In: "u\n" + url + "/401", Want: "u" + out + url + `/401 | "" | 401`,
		},
		steptest.Case{
			Name: "GET", Settings: settings("HTTP", "<lookup><arg>"+argument+"</arg><header><name>v</name><parameter>X-Name</parameter></header></lookup>"),
			In: "v\na b", Want: "v" + out + `a b | "GET /p?q=a%20b [] [a b] [] " | 200`,
		},
		steptest.Case{Name: "GET without a login", Settings: settings("HTTP", inField), In: "u\n" + url + "/401", WantError: "answered 401 Unauthorized"},
		steptest.Case{
			Name: "form", Settings: settings("HTTPPOST", "<encoding>ISO-8859-1</encoding><lookup><arg>"+argument+"</arg><query>"+argument+"</query></lookup>"),
			In: "v\né &", Want: "v" + out + "é & | POST /p?q=%C3%A9%20%26 [" + formType + "] [] [] q=%E9+%26 | 200",
		},
		steptest.Case{
			Name: "query parameters alone", Settings: settings("HTTPPOST", "<lookup><query>"+argument+"</query></lookup>"),
			In: "v\n1", Want: "v" + out + "1 | POST /p [" + formType + "] [] [] q=1 | 200",
		},
		steptest.Case{
			Name: "file", Settings: settings("HTTPPOST", "<requestEntity>v</requestEntity><postafile>Y</postafile>"),
			In: "v\n" + file, Want: "v" + out + file + " | POST /p [text/xml; charset=UTF-8] [] [] <a/> | 200",
		},
		steptest.Case{
			Name: "available", Settings: steptest.New(func(s *Available) { s.URLField = "u" }),
			In: "u\n" + url + "/204\n" + url + "/503\nnonsense", Want: "u | result:Boolean\n" + url + "/204 | true\n" + url + "/503 | false\nnonsense | false",
		},
	)
}

func TestHeadersAsJSON(t *testing.T) {
	got, err := headersAsJSON(http.Header{"Set-Cookie": {"a", "b"}, "Link": {"<x>"}})
	if want := `{"Link":"<x>","Set-Cookie":["a","b"]}`; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
