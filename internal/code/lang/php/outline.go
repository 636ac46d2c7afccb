package php

import "github.com/specreferee/referee/internal/code/parity/outline"

var outlineDialect *outline.Dialect
