package all

import (
	_ "spoon/engine/entries/scripting" // registers its types
	_ "spoon/engine/steps/scripting"   // registers its types
)
