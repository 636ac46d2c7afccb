package java

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
	"github.com/specreferee/referee/internal/dev/testenv"
)

const (
	coreCart, appTest = "core/src/main/java/shop/Cart.java", "app/src/test/java/shop/CartTest.java"
	groovyBuild       = `subprojects {
  apply plugin: 'java'
  repositories { mavenCentral() }
  dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.14.2'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
  }
  compileJava.options.compilerArgs << '-Werror'
  test { useJUnitPlatform() }
}
project(':app') { dependencies { implementation project(':core') } }
`
)

// One daemon serves every step, as in a run of the gate, and it is told of each edit only by the files.
func TestGradleModules(t *testing.T) {
	testenv.Tool(t, "gradle")
	tooltest.WithQuickJVM(t, "")
	project := tooltest.Files(t, map[string]string{
		"settings.gradle": "include 'core', 'app'", "build.gradle": groovyBuild,
		"gradle.properties":                "org.gradle.caching=true\norg.gradle.configuration-cache=true\n",
		coreCart:                           "package shop;\npublic class Cart {\n  public static int total() { return 1; }\n}\n",
		"app/src/main/java/shop/Main.java": "package shop;\nclass Main {\n  public static void main(String[] args) { Cart.total(); }\n}\n",
		appTest: "package shop;\nimport org.junit.jupiter.api.*;\nclass CartTest {\n" +
			"  @Test @DisplayName(\"a title\") void adds() { Assertions.assertEquals(1, Cart.total()); }\n}\n",
	})
	project.Servers = &toolchain.Servers{Folder: filepath.Join(t.TempDir(), "servers")}
	defer project.Servers.End()
	tested := tooltest.Passes(t, Gradle{}.Test(t.Context(), project))
	want := []toolchain.TestResult{{Name: "adds()", Suite: "shop.CartTest", Path: appTest, Status: toolchain.Passed}}
	if !slices.Equal(tested.Tests, want) || len(tested.Coverage) != 2 || tested.Coverage[0].Covered != 0 || !tested.Coverage[1].Lines[3] {
		t.Fatalf("got %+v", tested)
	}
	tooltest.Says(t, Gradle{}.Smoke(t.Context(), project), "PASS java shop.Main --help")
	project.Trial = &toolchain.Trial{Tests: want}
	for _, c := range []struct{ old, text, want string }{
		{"return 1;", "return 1;", "PASS gradle test"}, // Nothing has changed, and the test must still run.
		{"return 1;", "return 2;", "FAIL " + appTest + ":4 adds(): *expected: <1> but was: <2>"},
		{"return 2;", "System.exit(0); return 1;", "FAIL The JVM of the tests ended*"},
		{"return 1;", "return;", "FAIL " + coreCart + ":3 *"},
	} {
		tooltest.Apply(t, project.Code.Dir, tooltest.Edit{File: coreCart, Old: c.old, New: c.text})
		tried := Gradle{}.Test(t.Context(), project)
		if tooltest.Says(t, tried, c.want); tried.DoesNotBuild != (c.text == "return;") || c.old == c.text && !slices.Equal(tried.Tests, want) {
			t.Errorf("%s: got %+v", c.text, tried)
		}
	}
	tooltest.Apply(t, project.Code.Dir, tooltest.Edit{File: coreCart, Old: "return;", New: "return 1;"},
		tooltest.Edit{File: appTest, Old: "class", New: "@Disabled class"})
	if skipped := tooltest.Passes(t, Gradle{}.Test(t.Context(), project)).Tests; len(skipped) != 1 || skipped[0].Status != toolchain.Skipped {
		t.Errorf("got %+v", skipped)
	}
}

const kotlinPom = `<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
<dependencies>
  <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-test-junit5</artifactId><version>2.3.0</version></dependency>
</dependencies>
<build><sourceDirectory>src/main/kotlin</sourceDirectory><testSourceDirectory>src/test/kotlin</testSourceDirectory><plugins>
  <plugin><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-maven-plugin</artifactId><version>2.3.0</version>
    <executions><execution><goals><goal>compile</goal><goal>test-compile</goal></goals></execution></executions></plugin>
  <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
  <plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.4</version>
    <executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions></plugin>
</plugins></build></project>`

func TestKotlinAndFailsafeUnderMaven(t *testing.T) {
	testenv.Tool(t, "mvn")
	tooltest.WithQuickJVM(t, "")
	const source, checks = "src/main/kotlin/Total.kt", "src/test/kotlin/Checks.kt"
	tested := Toolchain{}.Test(t.Context(), tooltest.Files(t, map[string]string{
		"pom.xml": kotlinPom, source: "package com.shop\n\nfun total() = 1\n",
		checks: "package com.shop\nimport kotlin.test.*\nclass TotalIT {\n  @Test fun `is two`() = assertEquals(2, total())\n}\n",
	}))
	tooltest.Says(t, tested, "FAIL "+checks+":4 is two: expected: <2> but was: <1>")
	if len(tested.Coverage) != 1 || tested.Coverage[0].Path != source || tooltest.Percent(tested.Coverage) != 100 {
		t.Errorf("got %+v", tested)
	}
}
