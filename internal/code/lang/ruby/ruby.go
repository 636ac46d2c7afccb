// Package ruby reads Ruby, and builds and tests its projects.
package ruby

import "github.com/specreferee/referee/internal/code/toolchain"

var tools toolchain.Toolchain
