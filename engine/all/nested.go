package all

import _ "spoon/engine/steps/nested" // registers its types
