package all

import _ "spoon/engine/steps/spreadsheet" // registers its types
