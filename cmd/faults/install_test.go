//go:build linux

package faults_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnOldCronJobRunsTheInstalledPrograms(t *testing.T) {
	s := newSite(t, map[string]string{
		"built/spoon": "", // the designer is slow to build, and has tests of its own
		"data-integration/simple-jndi/jdbc.properties": "dwh/url=jdbc:sqlite:dwh.db",
		"a.ktr": chainWith(tags("connection", tags("name", "db", "type", "SQLITE", "access", "JNDI", "database", "dwh")),
			query("SELECT 'found'"), writeText("${FOLDER}/${NAME}")),
	})
	for _, program := range []string{"pan", "kitchen", "carte", "spoonctl"} {
		s.must(os.Symlink(filepath.Join(built, program), s.path("built/"+program)))
	}
	installer, err := filepath.Abs("../../assets/packaging/package")
	s.must(err)
	s.start(installer, "install", "built", "my prefix").expect(0)
	for _, launcher := range []string{"pan.sh", "kitchen.sh"} {
		s.must(os.Symlink(s.path("my prefix/bin/"+launcher), s.path("data-integration/"+launcher)))
	}

	s.env = []string{"OPT=-DFOLDER=out", `PENTAHO_DI_JAVA_OPTIONS=-Xmx2048m "-DNAME=two words"`}
	s.start(s.path("data-integration/pan.sh"), "/file:a.ktr").expect(0)
	s.expectFile("out/two words", "found\n")
	s.start(s.path("data-integration/kitchen.sh"), "-file", "my prefix/share/doc/spoon/samples/daily-load.kjb").expect(0, "Finished!")
	s.start(s.path("data-integration/kitchen.sh"), "-file=missing.kjb").expect(7)
	s.env = append(s.env, "KETTLE_JNDI_ROOT=elsewhere")
	s.start(s.path("data-integration/pan.sh"), "/file:a.ktr").expect(3, "elsewhere")
	s.withCarte()
	s.start(s.path("my prefix/bin/carte.sh"), "carte.xml").awaitLine("Listening")
}
