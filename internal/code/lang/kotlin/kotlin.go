// Package kotlin reads Kotlin. Package java builds and tests its projects.
package kotlin

import (
	"github.com/specreferee/referee/internal/code/lang/java"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Gradle is listed with Kotlin, and Maven with Java. Each builds both.
var tools toolchain.Toolchain = java.Gradle{}
