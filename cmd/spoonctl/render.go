package main

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/graph/scene"
)

const largestScale = 8

func renderCommand() *cobra.Command {
	var output, format string
	var scale float32
	cmd := &cobra.Command{
		Use: "render PATH...", Args: cobra.MinimumNArgs(1),
		Short: "Draw files as SVG or PNG",
		Long:  "Draws each file to a picture beside it, such as load.ktr.svg, or one file to --output.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := findFiles(paths, documentEndings...)
			format = strings.ToLower(cmp.Or(format, strings.TrimPrefix(filepath.Ext(output), "."), "svg"))
			switch {
			case err != nil:
				return err
			case format != "svg" && format != "png":
				return fmt.Errorf("the format must be svg or png, not %q", format)
			case !(scale > 0 && scale <= largestScale):
				return fmt.Errorf("--scale must be above 0 and at most %d", largestScale)
			case output != "" && len(files) > 1:
				return fmt.Errorf("--output takes one file, not %d", len(files))
			}
			for _, file := range files {
				picture, err := draw(file, format, scale)
				if err = cmp.Or(err, cmd.Context().Err()); err == nil {
					err = writeOutput(cmd, cmp.Or(output, file+"."+format), picture)
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the picture's `FILE`, or - for standard output")
	cmd.Flags().StringVar(&format, "format", "", "svg or png; by default the output's ending, else svg")
	cmd.Flags().Float32Var(&scale, "scale", 2, "a PNG's pixels to one of the canvas")
	return cmd
}

func draw(file, format string, scale float32) ([]byte, error) {
	doc, err := graph.Open(file)
	if err != nil {
		return nil, err
	}
	var picture bytes.Buffer
	if format == "png" {
		err = scene.WritePNG(&picture, doc, catalog.Look(), scale)
	} else {
		err = scene.WriteSVG(&picture, doc, catalog.Look())
	}
	return picture.Bytes(), err
}
