package language

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spoon/assets/translations"
	"spoon/engine/logs"
)

var examples = []struct{ name, english, chinese string }{
	{"labels", `Fields, row 2: "Name" is not set`, `字段，第 2 行："名称" 未设置`},
	{"a name that is also a label", `there is no field "Name" in its input`, `输入中没有字段 "Name"`},
	{"a step called like a label", `Input: the name is empty`, `Input：名称为空`},
	{"a step called like the start of a format", `Put files: the name is empty`, `Put files：名称为空`},
	{"reordered", `2 of 9 rows were rejected, and the error handling allows 10%`, `9 行中有 2 行被拒绝，而错误处理只允许 10%`},
	{"a log line", `Finished processing (I=0, O=0, R=12, W=12, U=0, E=1)`, `处理完毕（I=0, O=0, R=12, W=12, U=0, E=1）`},
	{
		"wrapped", `/in/my file.csv, line 7, field "price": "1.5" is not an Integer with the mask "#": it has a fraction (Kettle reads it as 1; set SPOON_READ_LIKE_KETTLE=Y to do the same)`,
		`/in/my file.csv，第 7 行，字段 "price"："1.5" 不是符合掩码 "#" 的整数：它带有小数（Kettle 将其读作 1；设置 SPOON_READ_LIKE_KETTLE=Y 可照此处理）`,
	},
	{"the system's", `cannot write /a: b/c.txt: no such file or directory (its folder does not exist)`, `无法写入 /a: b/c.txt：文件或目录不存在（其所在的文件夹不存在）`},
	{"joined", "there is no step \"a\"\nnothing of ours\nthe URL is empty", "没有步骤 \"a\"\nnothing of ours\nURL 为空"},
	{"a message in quotes", `field "x: the name is empty": it is null`, `字段 "x: the name is empty"：it is null`},
	{"a message in a row", `Wrote row: [1], [a: there is no script called x] is not a date`, `已写出行：[1], [a: there is no script called x] is not a date`},
	{"alternatives", `AM or PM is expected at character 6`, `第 6 个字符处应为 AM 或 PM`},
	{"a fragment after its place", `Fields, row 3: line 1: an operator is missing before (`, `字段，第 3 行：第 1 行：( 之前缺少运算符`},
	{"PostgreSQL's", "ERROR: relation \"t\" does not exist (SQLSTATE 42P01), in: select 1\nfrom t", "ERROR: relation \"t\" does not exist (SQLSTATE 42P01)，出错的语句：select 1\nfrom t"},
	{"SQLite's", `connection "db": table t already exists`, `连接 "db"：table t already exists`},
}

func TestMessages(t *testing.T) {
	useChinese(t)
	for _, c := range examples {
		if got := Message(c.english); got != c.chinese {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.chinese)
		}
	}
}

func TestTheUsersOwnTextStays(t *testing.T) {
	useChinese(t)
	var got []string
	log := logs.New("step", logs.Basic, func(line logs.Line) { got = append(got, Logged(line)) })
	log.Hide("secret")
	thrown := fmt.Errorf("%s, line %d: %w", "Script 1", 3, logs.Verbatim("secret is missing"))
	log.Basicf("%s", logs.Verbatim("the name is empty"))
	log.Basicf("%s", "the name is empty")
	log.Relay(logs.Line{Level: logs.Basic, Message: "line 1: it is empty", Verbatim: logs.Span{From: 8, To: 19}})
	log.Errorf("%v", errors.Join(thrown, fs.ErrPermission))
	want := []string{"the name is empty", "名称为空", "第 1 行：it is empty", "Script 1，第 3 行：****** is missing\n没有权限", "Script 1，第 3 行：secret is missing"}
	if got = append(got, Error(thrown)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// author makes messages from the catalogue's formats, and notes what their translation has to hold.
type author struct {
	*rand.Rand
	messages map[string]string
	causes   []string
	values   []string
	allowed  string // the translations used, some of which hold words such as Kettle or null
}

func (a *author) pick(texts ...string) string { return texts[a.IntN(len(texts))] }

func (a *author) write(format string, depth int) string {
	p := newPattern(format, a.messages[format])
	a.allowed += " " + a.messages[format]
	message, values := p.source.Pieces[0], map[int]string{}
	for i, verb := range p.source.Verbs {
		value := values[verb.Value]
		switch n := strconv.Itoa(a.IntN(1000)); {
		case value != "":
		case p.shownAs[i] == translations.Nested && depth > 0 && (verb.Letter != 's' || message != ""):
			message += a.write(a.pick(a.causes...), depth-1) + p.source.Pieces[i+1]
			continue
		case verb.Letter == 'd':
			value = n
		case verb.Letter == 'c':
			value = a.pick("x", "中")
		case verb.Letter == 'q' && p.shownAs[i] == 'q':
			value = strconv.Quote(a.pick("Name", "a: b", "say \"no\"", "客户\n", "%s", a.pick(a.causes...), "x: the name is empty, row 3: "))
		case verb.Letter == 'q':
			value = strconv.Quote("label" + n)
		case p.shownAs[i] == translations.Label:
			value = "label" + n
		default:
			value = a.pick("/data/my file", `C:\in\a.csv`, "customer_id", "客户", "s3://bucket/the") + n
		}
		values[verb.Value], a.values = value, append(a.values, value)
		message += value + p.source.Pieces[i+1]
	}
	return message
}

func TestEveryFormatIsRecognisedAndKeepsItsValues(t *testing.T) {
	useChinese(t)
	catalogue, _ := translations.Load(translations.Chinese) // Use has read it
	formats := slices.Sorted(maps.Keys(catalogue.Messages))
	a := &author{Rand: rand.New(rand.NewPCG(1, 2)), messages: catalogue.Messages}
	a.causes = slices.DeleteFunc(slices.Clone(formats), func(format string) bool { return len(phraseOf(format)) < 4 })
	for _, format := range formats {
		for depth := range 3 {
			a.values, a.allowed = nil, ""
			message := a.write(format, depth)
			shown := Message(message)
			rest := shown
			slices.SortFunc(a.values, func(a, b string) int { return len(b) - len(a) })
			for _, value := range a.values {
				if !strings.Contains(rest, value) {
					t.Errorf("%s lost %s in\n%s", message, value, shown)
				}
				rest = strings.Replace(rest, value, " ", 1)
			}
			if slices.ContainsFunc(phraseOf(rest), func(word string) bool { return !strings.Contains(a.allowed, word) }) {
				t.Errorf("%s is shown as\n%s", message, shown)
			}
		}
	}
}

func phraseOf(text string) (all []string) {
	for _, word := range words(strings.Join(translations.Parse(text).Pieces, " ")) {
		all = append(all, word)
	}
	return all
}

func TestOddMessagesComeBackWhole(t *testing.T) {
	useChinese(t)
	for _, odd := range []string{"", "\n", `"`, "\xff: ", strings.Repeat(`a: "`, 5000), strings.Repeat("x, line 1: ", 5000), strings.Repeat("a is not a ", 5000), strings.Repeat("b\n", 5000)} {
		if got := Message("the URL is empty\n" + odd + "end"); !strings.HasPrefix(got, "URL 为空\n") || !strings.Contains(got, "end") {
			t.Errorf("%.40q gave %.80q", odd, got)
		}
	}
}

func BenchmarkMessage(b *testing.B) {
	useChinese(b)
	for _, c := range examples[5:7] {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				Message(c.english)
			}
		})
	}
}
