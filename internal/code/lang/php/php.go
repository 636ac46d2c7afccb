// Package php reads PHP, and builds and tests its projects.
package php

import "github.com/specreferee/referee/internal/code/toolchain"

var tools toolchain.Toolchain
