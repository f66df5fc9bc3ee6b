package webclient

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"software.sslmate.com/src/go-pkcs12"

	"spoon/engine/charset"
	"spoon/engine/entry/entrytest"
	"spoon/engine/spec"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// fetch gives the answer's text, or the error's.
func fetch(t *testing.T, o Options, r Request) string {
	t.Helper()
	client, err := New(entrytest.New(t).Scope, o)
	if err != nil {
		return err.Error()
	}
	defer client.Close()
	response, err := client.Do(t.Context(), r)
	if err != nil {
		return err.Error()
	}
	defer response.Close()
	text, err := response.Text(charset.UTF8)
	if err != nil {
		return err.Error()
	}
	return text
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestValuesStayValues(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) })
	contains(t, fetch(t, Options{}, Request{
		URL: address + "/a b?x=é 1", Query: []Pair{{"q", "a&b=c #+%"}}, Matrix: []Pair{{"m", "../;?"}},
	}), "/a%20b;m=..%2F%3B%3F?x=%C3%A9%201&q=a%26b%3Dc%20%23%2B%25")
	got := fetch(t, Options{}, Request{URL: address + "/p?key=secret", Headers: []Pair{{"X-Name", "a\r\nX-Other: b"}}})
	if want := "GET " + address + "/p: the value of the header X-Name holds a line break"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedirects(t *testing.T) {
	tell := func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		_, _ = fmt.Fprintf(w, "user=%s key=%s referer=%s.", user, r.Header.Get("X-Key"), r.Referer())
	}
	other := serve(t, tell)
	first := serve(t, func(w http.ResponseWriter, r *http.Request) {
		to, ok := map[string]string{"/here": "/end", "/away": other, "/loop": "/loop"}[r.URL.Path]
		if !ok {
			tell(w, r)
			return
		}
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
		_, _ = io.WriteString(w, "moved")
	})
	login, key := Options{User: "ann", Password: "pass"}, []Pair{{"X-Key", "k"}}
	contains(t, fetch(t, login, Request{URL: first + "/here", Headers: key}), "user=ann key=k referer=.")
	contains(t, fetch(t, login, Request{URL: first + "/away", Headers: key}), "user= key= referer=.")
	contains(t, fetch(t, login, Request{URL: first + "/away", Method: "POST"}), "moved")
	contains(t, fetch(t, login, Request{URL: first + "/loop"}), "more than 20 times")
}

func TestProxy(t *testing.T) {
	target := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "direct") })
	proxy, _ := url.Parse(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") == "" {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
		body, _ := io.ReadAll(r.Body)
		_, _, login := r.BasicAuth()
		_, _ = fmt.Fprintf(w, "%s %s login=%t", r.RequestURI, body, login)
	}))
	o := Options{ProxyHost: proxy.Hostname(), ProxyPort: spec.Number(proxy.Port())}
	post := Request{Method: "POST", URL: target + "/x", Body: Bytes([]byte("body"))}
	contains(t, fetch(t, o, post), "the proxy demands")
	o.User = "ann"
	contains(t, fetch(t, o, post), target+"/x body login=true")
	o.ProxyLoginOnly = true
	contains(t, fetch(t, o, post), target+"/x body login=false")
	o.Direct = func(string) bool { return true }
	contains(t, fetch(t, o, post), "direct")
}

func TestSilenceTimesOut(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/begun" {
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	contains(t, fetch(t, Options{ReadTimeout: "20"}, Request{URL: address}), "timeout")
	contains(t, fetch(t, Options{ReadTimeout: "500"}, Request{URL: address + "/begun"}), "nothing came for 500ms")
}

func TestTheServerNamesTheEncoding(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain"+r.URL.Query().Get("as"))
		_, _ = io.WriteString(w, "\xc5sa")
	})
	contains(t, fetch(t, Options{}, Request{URL: address, Query: []Pair{{"as", "; charset=ISO-8859-1"}}}), "Åsa")
	contains(t, fetch(t, Options{}, Request{URL: address}), "UTF-8")
}

func TestTLSIsVerified(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "safe") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	contains(t, fetch(t, Options{}, Request{URL: server.URL}), "certificate")

	p12, err := pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{server.Certificate()}, "changeit")
	if err != nil {
		t.Fatal(err)
	}
	raw := server.Certificate().Raw
	stores := map[string][]byte{"p12": p12, "pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: raw})}
	for name, data := range stores {
		store := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(store, data, 0o600); err != nil {
			t.Fatal(err)
		}
		contains(t, fetch(t, Options{TrustStore: store, TrustPassword: "changeit"}, Request{URL: server.URL}), "safe")
		if name != "pem" {
			contains(t, fetch(t, Options{TrustStore: store, TrustPassword: "wrong"}, Request{URL: server.URL}), "password")
		}
	}
}
