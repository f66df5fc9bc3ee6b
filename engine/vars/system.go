package vars

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// KettleVersion is the Kettle release whose behaviour the engine follows.
const KettleVersion = "9.2.0.0-290"

// Home is the folder of the user's kettle.properties, shared.xml and repositories.xml.
func Home() string {
	user, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(launchProperties()["KETTLE_HOME"], user), ".kettle")
}

// PropertiesFile is the user's kettle.properties.
func PropertiesFile() string { return filepath.Join(Home(), "kettle.properties") }

// System makes a run's root space from Java's usual properties, the KETTLE_ and SPOON_ variables
// of the environment, kettle.properties and PENTAHO_DI_JAVA_OPTIONS. As in Kettle, the rest of the environment is not visible.
func System() (*Space, error) {
	s := New(javaProperties())
	for _, pair := range os.Environ() {
		if name, text, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "KETTLE_") || strings.HasPrefix(name, "SPOON_") {
			s.Set(name, text)
		}
	}
	data, err := os.ReadFile(PropertiesFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	user, err := ParseProperties(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", PropertiesFile(), err)
	}
	s.SetAll(user.Map())
	s.SetAll(launchProperties())
	return s, nil
}

// DescribesMachine reports a variable that is true only of this machine, such as its home folder.
func DescribesMachine(name string) bool {
	_, is := javaProperties()[name]
	return is || name == "KETTLE_HOME" || name == "KETTLE_SHARED_OBJECTS"
}

func javaProperties() map[string]string {
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	lineEnd := "\n"
	if runtime.GOOS == "windows" {
		lineEnd = "\r\n"
	}
	systems := map[string]string{"linux": "Linux", "windows": "Windows", "darwin": "Mac OS X", "freebsd": "FreeBSD"}
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")), ".")
	language, country, ok := strings.Cut(locale, "_")
	if !ok {
		language, country = "en", "US"
	}
	return map[string]string{
		"user.home":      home,
		"user.dir":       dir,
		"user.name":      cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), os.Getenv("LOGNAME"), filepath.Base(home)),
		"user.language":  language,
		"user.country":   country,
		"java.io.tmpdir": os.TempDir(),
		"os.name":        cmp.Or(systems[runtime.GOOS], runtime.GOOS),
		"os.arch":        runtime.GOARCH,
		"file.separator": string(filepath.Separator),
		"path.separator": string(filepath.ListSeparator),
		"line.separator": lineEnd,

		"Internal.Kettle.Version":              KettleVersion,
		"Internal.Kettle.Build.Version":        KettleVersion,
		"Internal.Cluster.Size":                "1",
		"Internal.Slave.Transformation.Number": "0",
		"Internal.Slave.Server.Name":           "slave-trans-name",
	}
}
