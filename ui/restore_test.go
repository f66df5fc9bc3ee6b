package ui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/engine/sshclient/sshtest"
	"spoon/engine/vfs"
	"spoon/graph"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// A slow: file fails, once it has been told to.
var answer = make(chan struct{})

func init() {
	vfs.RegisterRemote(func(vfs.Variables, vfs.Address) (vfs.Remote, string, error) {
		<-answer
		return nil, "", errors.New("no answer")
	}, "slow")
}

func TestASlowFileHoldsUpOnlyItsOwnTab(t *testing.T) {
	d := newDesigner(t)
	d.must(d.w.Shutdown())
	d.UI = uitest.New(t)
	d.w = New(lasting{d.Window}, "slow://ann:secret@server/slow.kjb", d.path("sales-report.ktr"))
	d.Until(func() bool { return d.Title() == "sales-report - Spoon" })
	d.equal("the first tab", d.w.tabs[0].Title, "slow.kjb")
	d.w.noteState()
	d.equal("the password is stored", strings.Contains(fmt.Sprint(d.w.state), "secret"), false)
	answer <- struct{}{}
	d.Until(d.w.restored)
	d.equal("tabs", len(d.w.tabs), 1)
	d.equal("dialog", d.dialog().Title(), "Error")
	d.equal("title", d.Title(), "sales-report - Spoon")
}

func TestUnsavedWorkOutlivesAStartThatIsCutShort(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.e().Doc.AddNote("remember me", graph.Point{})
	d.must(d.w.Shutdown())
	d.must(New(lasting{uitest.New(t).Window}).Shutdown())
	d.launch()
	d.equal("recovered", slices.ContainsFunc(d.w.dirty()[0].Doc.Notes(), func(n *graph.Note) bool { return n.Text() == "remember me" }), true)
}

func TestThePasswordOfAURLIsKeptForSavingButNotShown(t *testing.T) {
	server := sshtest.Start(t)
	d, path := newDesigner(t), filepath.Join(server.Dir, "load.kjb")
	d.must(os.Rename(d.path("daily-load.kjb"), path))
	d.w.Open(fmt.Sprintf("sftp://%s:%s@%s:%d/%s", sshtest.User, sshtest.Password, server.Host, server.Port, filepath.ToSlash(path)), nil)
	d.Until(func() bool { return d.e() != nil })
	d.e().Doc.AddNote("remember me", graph.Point{})
	d.command("Save")
	d.Until(func() bool { return !d.e().Doc.Dirty() || d.dialog() != nil })
	saved, _ := os.ReadFile(path)
	d.equal("saved", strings.Contains(string(saved), "remember me"), true)
	d.equal("the password shows", strings.Contains(d.e().Doc.Filename()+d.w.state.Recent[0], ":"+sshtest.Password), false)
}

func TestTheTabOfAURLComesBackAndAsksForItsPassword(t *testing.T) {
	server := sshtest.Start(t)
	d, path := newDesigner(t), filepath.Join(server.Dir, "load.kjb")
	d.must(os.Rename(d.path("daily-load.kjb"), path))
	name := workspace.FullName(fmt.Sprintf("sftp://%s@%s:%d/%s", sshtest.User, server.Host, server.Port, filepath.ToSlash(path)))
	d.must(d.w.Shutdown())
	d.w.state.Tabs = []string{name}
	d.must(d.w.state.Save())
	d.launch()
	d.restart() // it is remembered while it waits
	d.equal("the waiting tab", d.w.current.unread, name)
	entries := uitest.Find[*widgets.Entry](d.UI)
	entries[slices.IndexFunc(entries, func(e *widgets.Entry) bool { return e.Password })].SetText(sshtest.Password)
	d.click("Open")
	d.Until(func() bool { return d.e() != nil })
	d.w.noteState()
	d.equal("remembered", fmt.Sprint(d.w.state.Tabs), "["+name+"]")
	d.restart() // the process still has the password, so it stands for a server that needs none
	d.equal("opened unasked", d.e().Doc.Filename(), name)
}
