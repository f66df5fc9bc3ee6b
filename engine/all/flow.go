package all

import _ "spoon/engine/steps/flow" // registers its types
