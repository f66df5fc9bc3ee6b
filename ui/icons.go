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
