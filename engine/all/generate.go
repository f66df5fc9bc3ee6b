package all

import _ "spoon/engine/steps/generate" // registers its types
