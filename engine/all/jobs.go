package all

import (
	_ "spoon/engine/entries/conditions" // registers its types
	_ "spoon/engine/entries/files"      // registers its types
	_ "spoon/engine/entries/general"    // registers its types
)
