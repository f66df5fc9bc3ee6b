package web

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"

	"spoon/engine/entry/entrytest"
)

func TestEntries(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/missing":
			http.NotFound(w, r)
		case "/cut":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "half")
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = fmt.Fprintf(w, "%s %s %s%s;", r.Method, r.URL.Path, r.Header.Get("X-Key"), body)
		}
	}))
	defer server.Close()
	j := entrytest.New(t)
	j.Write(map[string]string{"up": "北京", "old": "kept"})
	get := func(path, target string, more ...string) string {
		return entrytest.Tags(append(more, "url", server.URL+path, "targetfilename", "${DIR}/"+target)...)
	}

	if r := j.Expect(true, "HTTP", get("/a", "a", "headers", "<header><header_name>X-Key</header_name><header_value>k</header_value></header>")); len(r.Files) != 1 {
		t.Errorf("the result has %d files", len(r.Files))
	}
	j.Expect(true, "HTTP", get("/b", "a", "file_appended", "Y", "uploadfilename", "${DIR}/up"))
	j.Expect(false, "HTTP", get("/missing", "old"))
	j.Expect(false, "HTTP", get("/cut", "old"))
	j.SetRows([]string{"URL", "DESTINATION"}, []string{server.URL + "/1", "${DIR}/1"}, []string{server.URL + "/2", "${DIR}/2"})
	j.Expect(true, "HTTP", entrytest.Tags("run_every_row", "Y"))
	want := map[string]string{"up": "北京", "old": "kept", "old.partial": "half", "a": "GET /a k;POST /b 北京;", "1": "GET /1 ;", "2": "GET /2 ;"}
	if got := j.Files(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	j.Expect(true, "WEBSERVICE_AVAILABLE", entrytest.Tags("url", server.URL))
	j.Expect(false, "WEBSERVICE_AVAILABLE", entrytest.Tags("url", server.URL+"/missing"))
}
