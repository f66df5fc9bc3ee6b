package all

import _ "spoon/engine/steps/grouping" // registers its types
