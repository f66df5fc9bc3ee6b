package ui

import (
	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/graph"
	"spoon/ui/theme"
)

func iconOf(kind graph.Kind) fyne.Resource {
	if kind == graph.Job {
		return theme.Icon("job/job")
	}
	return theme.Icon("input/transformation")
}

// toolIcon is a toolbar icon that Fyne lacks, from a path on a 24 by 24 grid.
func toolIcon(name, path string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24"><path d="` + path + `"/></svg>`
	return fynetheme.NewThemedResource(fyne.NewStaticResource("spoon-"+name+".svg", []byte(svg)))
}

func debugIcon() fyne.Resource {
	return toolIcon("debug", "M8.5 7C8.5 2.4 15.5 2.4 15.5 7ZM7 8.5H17V15C17 18.4 15 20.6 12.7 21V12H11.3V21C9 20.6 7 18.4 7 15Z"+
		"M2.5 13H7V14.8H2.5ZM17 13H21.5V14.8H17ZM3 7.8L4.1 6.4L8 9.5L7 11ZM21 7.8L17 11L16 9.5L19.9 6.4ZM3.4 20L7.5 16.6L8.6 18L4.5 21.4ZM20.6 20L19.5 21.4L15.4 18L16.5 16.6Z")
}

func layoutIcon() fyne.Resource {
	return toolIcon("layout", "M2 9H8V11.1H11.1V5.1H16V3H22V9H16V6.9H12.9V17.1H16V15H22V21H16V18.9H11.1V12.9H8V15H2Z")
}

func safeStopIcon() fyne.Resource {
	return toolIcon("safe-stop", "M4 6H8V18H4ZM10.5 11H16V7.5L21.5 12L16 16.5V13H10.5Z")
}

func impactIcon() fyne.Resource {
	return toolIcon("impact", "M3 4H21V20H3V9H5V18H11V9H3ZM13 9V12.5H19V9ZM13 14.5V18H19V14.5ZM5 12.5H11V14.5H5Z")
}

func sqlIcon() fyne.Resource {
	return toolIcon("sql", "M3 7.4L4.4 6L10.4 12L4.4 18L3 16.6L7.6 12ZM12 16H21V18H12Z")
}

func databaseIcon() fyne.Resource {
	return toolIcon("database", "M4 6C4 2 20 2 20 6V7.5C20 11.5 4 11.5 4 7.5ZM4 10.5C6 13.5 18 13.5 20 10.5V13C20 17 4 17 4 13ZM4 16C6 19 18 19 20 16V18.5C20 22.5 4 22.5 4 18.5Z")
}

func resultsIcon() fyne.Resource { return toolIcon("results", "M3 4H21V20H3V6H5V13H19V6H3Z") }
