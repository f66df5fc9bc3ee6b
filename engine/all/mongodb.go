package all

import _ "spoon/engine/steps/mongodb" // registers its types
