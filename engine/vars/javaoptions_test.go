package vars

import (
	"os"
	"path/filepath"
	"testing"
)

func TestJavaOptionsDefineVariables(t *testing.T) {
	home := filepath.Join(t.TempDir(), "my home")
	if err := os.MkdirAll(filepath.Join(home, ".kettle"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KETTLE_HOME", "")
	t.Setenv("KETTLE_JNDI_ROOT", "environment")
	t.Setenv("PENTAHO_DI_JAVA_OPTIONS", `-Xms1g "-DKETTLE_HOME=`+home+`" -DA=1 -DA=x=2  -DB="C:\my data" -Duser.language=de -DKETTLE_JNDI_ROOT=option`)
	if err := os.WriteFile(PropertiesFile(), []byte("A=file\nC=file\nKETTLE_JNDI_ROOT=file"), 0o600); err != nil {
		t.Fatal(err)
	}
	space, err := System()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"A": "x=2", "B": `C:\my data`, "C": "file", "user.language": "de", "KETTLE_JNDI_ROOT": "environment", "KETTLE_HOME": home,
	} {
		if got := space.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAllowedMemory(t *testing.T) {
	for _, c := range []struct {
		megabytes, options string
		want               int64
	}{
		{"", "-Xms1g", 0},
		{"", "-Xms1024m -Xmx2048m", 2 << 30},
		{"", `"-Xmx512m" "-Xmx4G"`, 4 << 30},
		{"", "-Xmx83886080", 80 << 20},
		{"", "-Xmx2gb", 0},
		{"", "-Xmx99999999999t", 0},
		{"100", "-Xmx4g", 100 << 20},
	} {
		t.Setenv("SPOON_MEMORY_MB", c.megabytes)
		t.Setenv("PENTAHO_DI_JAVA_OPTIONS", c.options)
		if got := AllowedMemory(); got != c.want {
			t.Errorf("%+v gave %d", c, got)
		}
	}
}
