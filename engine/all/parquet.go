package all

import _ "spoon/engine/steps/parquet" // registers its types
