package all

import (
	_ "spoon/engine/steps/filesystem" // registers its types
	_ "spoon/engine/steps/text"       // registers its types
)
