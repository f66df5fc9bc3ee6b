package all

import (
	_ "spoon/engine/steps/filesystem" // registers its types
	_ "spoon/engine/steps/text"       // registers its types
	_ "spoon/engine/vfs/s3fs"         // registers its schemes
	_ "spoon/engine/vfs/sftpfs"       // registers its scheme
)
