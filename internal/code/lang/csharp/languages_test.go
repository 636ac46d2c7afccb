package csharp_test

import _ "github.com/specreferee/referee/internal/code/lang" // It registers the languages.
