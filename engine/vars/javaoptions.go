package vars

import (
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// javaOptions are the words of PENTAHO_DI_JAVA_OPTIONS, which Kettle's launchers hand to Java. Double quotes keep spaces in a word.
func javaOptions() []string {
	quoted := false
	words := strings.FieldsFunc(os.Getenv("PENTAHO_DI_JAVA_OPTIONS"), func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return words
}

// launchProperties are the variables that Kettle's launchers define with -D, and that kettle.properties cannot change.
func launchProperties() map[string]string {
	defined := map[string]string{}
	for _, option := range javaOptions() {
		if pair, ok := strings.CutPrefix(option, "-D"); ok {
			name, text, _ := strings.Cut(pair, "=")
			defined[name] = text
		}
	}
	for _, name := range []string{"KETTLE_HOME", "KETTLE_REPOSITORY", "KETTLE_USER", "KETTLE_PASSWORD", "KETTLE_JNDI_ROOT"} {
		if text := os.Getenv(name); text != "" {
			defined[name] = text
		}
	}
	return defined
}

// AllowedMemory is the bytes that SPOON_MEMORY_MB, or else Java's -Xmx, gives the process. It is 0 when neither is set.
func AllowedMemory() (allowed int64) {
	if allowed = memorySize(os.Getenv("SPOON_MEMORY_MB") + "m"); allowed > 0 {
		return allowed
	}
	for _, option := range javaOptions() {
		if size, ok := strings.CutPrefix(option, "-Xmx"); ok {
			allowed = memorySize(size)
		}
	}
	return allowed
}

// memorySize reads a size such as 2048m, and gives 0 for what is none.
func memorySize(text string) int64 {
	shift := 0
	if at := strings.IndexAny(text, "kmgtKMGT"); at > 0 && at == len(text)-1 {
		shift, text = 10*(1+strings.IndexRune("kmgt", unicode.ToLower(rune(text[at])))), text[:at]
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > math.MaxInt64>>shift {
		return 0
	}
	return n << shift
}
