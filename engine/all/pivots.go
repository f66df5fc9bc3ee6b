package all

import _ "spoon/engine/steps/pivots" // registers its types
