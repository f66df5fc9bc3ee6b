package all

import _ "spoon/engine/steps/json" // registers its types
