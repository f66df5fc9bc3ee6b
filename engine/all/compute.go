package all

import _ "spoon/engine/steps/compute" // registers its types
