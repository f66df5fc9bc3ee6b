package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "spoon/cmd/cartetest"
	"spoon/engine/execution"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

// newBrowser starts a Chromium that knows no host but this one, also as carte.test, which it does not take for a secure origin.
func newBrowser(t *testing.T) browser {
	program, err := exec.LookPath("chromium")
	if err != nil || strings.HasPrefix(program, "/snap/") {
		t.Skip("chromium is not installed")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.NoSandbox, chromedp.WindowSize(1280, 860), chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stop(); cancel() })
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Must(b.t, chromedp.Do(b.ctx, actions...))
}

// until waits for a JavaScript expression to be true.
func (b browser) until(expression string) {
	b.t.Helper()
	Until(b.t, expression, func() bool {
		is, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return err == nil && is
	})
}

func (b browser) shows(id, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.getElementById(%q).innerText.includes(%q)", id, text))
}

func TestStatusPageInABrowser(t *testing.T) {
	s, b := newSite(t, nil), newBrowser(t)
	const markup, escaped = `<img src=x onerror="document.title='ran'">`, `&lt;img src=x onerror="document.title='ran'"&gt;`
	job := s.file("a.kjb", Job(escaped, "Start - say", Say("say", escaped)))
	s.logOfJob("id=" + s.order("executeJob?DB_PASSWORD=hunter2&job="+job, ""))
	id := s.order("addTrans", tags("transformation_configuration", Endless("orders")))
	s.order("startTrans?id="+id, "")
	base := "http://carte.test:" + string(s.Port) + "/kettle/"

	b.do(chromedp.Navigate(strings.Replace(base, "//", "//"+User+":"+Password+"@", 1)+"status/"), chromedp.Navigate(base+"status"))
	b.shows("name", "orders")
	b.shows("log", "Dispatching started")
	b.until(`document.getElementById("picture").naturalWidth > 300`)
	b.until(`parseInt(document.querySelector("#metrics tbody tr:last-child td:nth-child(3)").innerText) > 0`)
	b.do(chromedp.Click("#pause"))
	b.shows("pause", "Resume")
	b.do(chromedp.Click("#pause"))
	b.shows("status", "Running")

	b.do(chromedp.Click("#runs li:last-child a"))
	for _, part := range []string{"name", "runs", "log"} {
		b.shows(part, markup)
	}
	b.shows("metrics", "Success")
	b.until(`document.title != "ran" && document.images.length == 1 && !document.documentElement.outerHTML.includes("hunter2")`)

	// Another site tries each way that it has to make the browser send an order.
	var tried atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tried.Store(tried.Load() || r.URL.Path == "/tried")
		fmt.Fprintf(w, `<!doctype html><meta name="referrer" content="no-referrer"><img src="%[1]s"><iframe src="%[1]s"></iframe>
			<form method="post" action="%[1]s"></form><script>onload = async () => {
			await Promise.allSettled([fetch("%[1]s", {mode: "no-cors", credentials: "include"}),
				fetch("%[1]s", {credentials: "include", headers: {"X-Carte-Page": "1"}})]);
			await fetch("/tried"); document.forms[0].submit() }</script>`, base+"stopTrans/?id="+id)
	}))
	defer other.Close()
	b.do(chromedp.Navigate(strings.Replace(other.URL, "127.0.0.1", "other.test", 1)))
	b.until(`document.body.innerText.includes("Nothing has happened yet")`)
	if s.expect(200, tags("status_desc", "Running"), "transStatus?xml=Y&id="+id, ""); !tried.Load() {
		t.Error("the other site did not get through its tries")
	}

	b.do(chromedp.Navigate(base+"executeJob/?job="+job), chromedp.Click("#confirm"))
	b.shows("answer", "Job started")

	b.do(chromedp.Navigate(base + "transStatus/?name=orders"))
	b.until("window.confirm = () => true")
	b.do(chromedp.Click("#stop"))
	b.shows("status", "Stopped")
	s.await("transStatus?id="+id, execution.Stopped)
	s.Drain()
	b.shows("health", "Unreachable")
}
