//go:build linux

package faults_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// shrink leaves room for 1 MiB in a folder, and gives the system's words for having none.
// Where no small disk may be mounted, files are limited to half of that.
func (s *site) shrink(folder string) (complaint string) {
	if err := syscall.Mount("tmpfs", s.path(folder), "tmpfs", 0, "size=1m"); err != nil {
		s.Logf("using a file size limit, because no disk can be mounted: %v", err)
		s.through = []string{"sh", "-c", `ulimit -f 1024 && exec "$@"`, "sh"}
		return syscall.EFBIG.Error()
	}
	s.Cleanup(func() { s.must(syscall.Unmount(s.path(folder), 0)) })
	return syscall.ENOSPC.Error()
}

func TestAFullDiskKeepsTheOldFile(t *testing.T) {
	named := func(id, more string) string { return tags("type", id, "file", tags("name", "out/rows")) + more }
	for name, c := range map[string]struct{ program, document string }{
		"text": {"pan", chain(generate(500_000), writeText("out/rows"))},
		"XML":  {"pan", chain(generate(100_000), named("XMLOutput", tags("xml_main_element", "a", "xml_repeat_element", "b")))},
		"JSON": {"pan", chain(generate(200_000), named("JsonOutput", tags("operation_type", "writetofile", "jsonBloc", "a")+field("name", "v", "element", "v")))},
		"copy": {"kitchen", job("COPY_FILES", tags("overwrite_files", "Y", "destination_is_a_file", "Y")+
			field("source_filefolder", "source", "destination_filefolder", "out/rows"))},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, map[string]string{"document": c.document, "source": generated(200_000)})
			complaint := s.shrink("out")
			s.write("out/rows", yesterday)
			s.start(c.program, "-file=document").expect(1, "out/rows", complaint)
			s.expectFile("out/rows", yesterday)
		})
	}
}

// A file with a second name is not renamed over, so there must be room for its new content twice.
func TestAFullDiskKeepsALinkedFile(t *testing.T) {
	s := newSite(t, map[string]string{"a.ktr": chain(generate(70_000), writeText("out/rows"))})
	complaint := s.shrink("out")
	s.write("out/rows", yesterday)
	s.must(os.Link(s.path("out/rows"), s.path("out/link")))
	s.start("pan", "-file=a.ktr").expect(1, complaint)
	s.expectFile("out/rows", yesterday)
}

func TestAFullDiskDuringASpill(t *testing.T) {
	s := newSite(t, map[string]string{"out/rows": yesterday, "sort.ktr": chain(generate(endless), sortRows, writeText("out/rows"))})
	s.env = []string{"SPOON_MEMORY_MB=8"}
	complaint := s.shrink("tmp")
	s.start("pan", "-file=sort.ktr").expect(1, "no longer fit in memory", complaint)
	s.expectFile("out/rows", yesterday)
	s.expectList("tmp")
}

func TestAFullDiskDuringASave(t *testing.T) {
	s, document := newSite(t, nil), chain(generate(1)+tags("description", generated(70_000)))
	complaint := s.shrink("out")
	s.write("out/a.ktr", document)
	s.start("spoonctl", "edit", "out", "--node", "s0", "--set", "limit=2").expect(2, "cannot save", complaint)
	s.expectFile("out/a.ktr", document)
	s.expectList("out", "a.ktr")
}

// protect makes a folder read-only. Since that means nothing to root, root's programs then run as nobody.
func (s *site) protect(folder string) {
	const nobody = 65534
	if os.Geteuid() == 0 {
		s.identity = &syscall.Credential{Uid: nobody, Gid: nobody}
		s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
		s.must(filepath.Walk(s.dir, func(path string, _ os.FileInfo, _ error) error { return os.Chown(path, nobody, nobody) }))
	}
	s.must(os.Chmod(s.path(folder), 0o555))
	s.Cleanup(func() { s.must(os.Chmod(s.path(folder), 0o755)) })
}

func TestAReadOnlyFolder(t *testing.T) {
	document := chain(generate(3), writeText("out/rows"))
	s := newSite(t, map[string]string{
		"out/rows":    yesterday,
		"out/a.ktr":   document,
		"new.ktr":     chain(generate(3), writeText("out/new")),
		"endless.ktr": chain(generate(endless), writeText("out/rows")),
	})
	s.protect("out")
	const denied = "permission denied"
	s.start("pan", "-file=new.ktr").expect(3, "out/new", denied)
	s.start("pan", "-file=out/a.ktr", "-logfile=out/log").expect(2, "out/log", denied)
	s.start("spoonctl", "edit", "out/a.ktr", "--node", "s0", "--set", "limit=2").expect(2, "cannot save", denied)
	s.expectFile("out/a.ktr", document)

	// The file that is there may be written, and is still replaced only by a whole one.
	s.start("pan", "-file=endless.ktr").awaitOpen(".partial").interrupt()
	s.expectFile("out/rows", yesterday)
	s.start("pan", "-file=out/a.ktr").expect(0)
	s.expectFile("out/rows", generated(3))
	s.expectList("out", "a.ktr", "rows")
	s.expectList("tmp")
}

func TestAJobRunsWithAReadOnlyHome(t *testing.T) {
	s := newSite(t, map[string]string{"a.kjb": job("TRANS", tags("filename", "a.ktr")), "a.ktr": chain(generate(3), writeText("out/rows"))})
	s.protect(".")
	s.start("kitchen", "-file=a.kjb").expect(0)
	s.expectFile("out/rows", generated(3))
}
