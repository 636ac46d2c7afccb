// Package csharp reads C#, and builds and tests its projects.
package csharp

import "github.com/specreferee/referee/internal/code/toolchain"

var tools toolchain.Toolchain
