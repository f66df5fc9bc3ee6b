package text

import (
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[S3FileOutput](spec.About{
		ID: "S3FileOutputPlugin", Name: "S3 file output", Category: "Output", Icon: "output/upload", SideEffects: true,
		Help: "Text file output, with keys for the `s3://` file that it writes. With none, the usual AWS variables and files apply.",
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// S3FileOutput writes rows as text, with a login of its own.
type S3FileOutput struct {
	TextFileOutput
	AccessKey string `path:"access_key" label:"Access key" is:"secret,vars" tab:"Login"`
	SecretKey string `path:"secret_key" label:"Secret key" is:"secret,vars"`
}

func (s *S3FileOutput) Open(c *step.Context) (step.Work, error) {
	id, err := c.Reveal(s.AccessKey)
	if err != nil {
		return nil, err
	}
	if id != "" {
		c.Vars.SetAll(map[string]string{"AWS_ACCESS_KEY_ID": id, "AWS_SECRET_ACCESS_KEY": s.SecretKey})
	}
	return s.TextFileOutput.Open(c)
}
