package java

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const (
	classpathGoal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
	classpathFile = "referee-classpath.txt"
)

var (
	mainMethod  = lazy.Regexp(`(?m)^(?:[^*/"\n]*[ \t{])?static\s+(?:\w+\s+)*void\s+main\s*\(\s*(?:final\s+)?String`)
	packageLine = lazy.Regexp(`(?m)^\s*package\s+([\w.]+)\s*(?:;|$)`)
	// kotlinMain matches the function at the top of a file, which the compiler puts in a class that is named after the file.
	kotlinMain = lazy.Regexp(`(?m)^(?:(?:public|suspend) +)*fun +main *\(`)
	jvmName    = lazy.Regexp(`@file:JvmName\("(\w+)"\)`)
	listening  = lazy.Regexp(`(?m)^[^*/"\n]*(?:HttpServer\.create|Javalin\.create|new ` +
		`ServerSocket\(|createHttpServer\(|Undertow\.builder|ServerBuilder\.forPort|Micronaut\.run|embeddedServer\(|EngineMain\.main)`)
)

// entryPoint is a class with a main method.
type entryPoint struct {
	module      *module
	class, file string
	line        int
	isServer    bool
}

// Smoke starts each main class, as a server or with --help. A library that built passes.
func (Toolchain) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	entries := lists.FlatMap(modules, func(m *module) []entryPoint { return modules.entryPoints(project, m) })
	if len(entries) == 0 {
		return toolchain.Outcome{Tool: "a library, and it builds"}
	}
	// Compiling in the same invocation lets a module find its siblings without installing them.
	args := modules.withoutLinters(project, "compile", classpathGoal, "-DincludeScope=runtime",
		"-Dmdep.regenerateFile=true", "-Dmdep.outputFile=target/"+classpathFile)
	resolved := maven(ctx, project, nil, args...).conclude(toolchain.Outcome{Tool: "mvn dependency:build-classpath"})
	if resolved.HasFailure() || resolved.Blocked != "" {
		return resolved
	}
	defer modules.clear(project, classpathFile)
	var outcomes []toolchain.Outcome
	for _, entry := range entries {
		dependencies, err := contain.ReadFile(entry.module.target(project, classpathFile))
		classes := entry.module.target(project, "classes")
		if _, unbuilt := os.Stat(classes); err != nil || unbuilt != nil {
			return toolchain.Outcome{Blocked: "the classes of " + entry.class + " are not under target; name the smoke command in .referee.yaml"}
		}
		classpath := append([]string{classes}, filepath.SplitList(strings.TrimSpace(string(dependencies)))...)
		outcomes = append(outcomes, entry.start(ctx, project, strings.Join(classpath, string(os.PathListSeparator))))
	}
	return toolchain.Join(outcomes...)
}

// entryPoints gives the main classes that a module's build file names or, if it names none, all of them.
func (r reactor) entryPoints(project *toolchain.Project, m *module) (entries []entryPoint) {
	moduleListens := false
	for _, name := range m.sources(project) {
		text, _ := project.Code.Read(name) // The static checks name a file that cannot be read.
		listens := listening().MatchString(text)
		moduleListens = moduleListens || listens
		at, class := findMain(name, text)
		if at == nil {
			continue
		}
		entry := entryPoint{module: m, class: class, file: name, line: strings.Count(text[:at[0]], "\n") + 1}
		if match := packageLine().FindStringSubmatch(text); match != nil {
			entry.class = match[1] + "." + entry.class
		}
		entry.isServer = listens || (strings.Contains(text, "SpringApplication") || strings.Contains(text, "runApplication<")) && r.hasSpringWeb()
		entries = append(entries, entry)
	}
	unnamed := func(entry entryPoint) bool {
		return !slices.ContainsFunc([]string{">" + entry.class + "<", `"` + entry.class + `"`, "'" + entry.class + "'"}, reactor{m}.mentions)
	}
	if named := slices.DeleteFunc(slices.Clone(entries), unnamed); len(named) > 0 {
		entries = named
	}
	if len(entries) == 1 && moduleListens {
		entries[0].isServer = true
	}
	return entries
}

// findMain gives the place of a file's main method, if it has one, and the name of its class.
func findMain(name, text string) (at []int, class string) {
	stem, isKotlin := strings.CutSuffix(path.Base(name), ".kt")
	if !isKotlin || stem == "" {
		return mainMethod().FindStringIndex(text), strings.TrimSuffix(stem, ".java")
	}
	if match := jvmName().FindStringSubmatch(text); match != nil {
		return kotlinMain().FindStringIndex(text), match[1]
	}
	return kotlinMain().FindStringIndex(text), strings.ToUpper(stem[:1]) + strings.NewReplacer("-", "_", ".", "_").Replace(stem[1:]) + "Kt"
}

func (r reactor) hasSpringWeb() bool {
	return slices.ContainsFunc([]string{"-starter-web", "-starter-data-rest", "-starter-jersey", "-starter-gateway"}, r.mentions)
}

func (m *module) sources(project *toolchain.Project) []string {
	return slices.DeleteFunc(m.within(project).Files(), func(name string) bool {
		return path.Ext(name) != ".java" && path.Ext(name) != ".kt" || !strings.HasPrefix(name, path.Join(m.dir, "src/main")+"/")
	})
}

func (e entryPoint) start(ctx context.Context, project *toolchain.Project, classpath string) toolchain.Outcome {
	command := proc.Command{
		Args: []string{javaProgram(), e.class}, Dir: e.module.within(project).RunFolder("."), Env: []string{"CLASSPATH=" + classpath},
	}
	if e.isServer {
		server := toolchain.Server{Command: command, AnyProtocol: true, HealthPaths: toolchain.HealthPaths(project, e.module.sources(project))}
		// Spring Boot reads these. Without a context path, its routes are where the source says.
		server.Command.Env = append(slices.Clip(command.Env), "SERVER_PORT={port}", "SERVER_SERVLET_CONTEXT_PATH=/", "SPRING_WEBFLUX_BASE_PATH=/")
		if served := toolchain.ProbeServer(ctx, project, server); !served.WantsArguments() {
			return served.At(e.file, e.line)
		}
	}
	return toolchain.ProbeHelp(ctx, project, command).At(e.file, e.line)
}

// javaProgram is the one that the build compiled with.
func javaProgram() string {
	if program := filepath.Join(os.Getenv("JAVA_HOME"), "bin", "java"); filepath.IsAbs(program) && proc.Installed(program) {
		return program
	}
	return "java"
}
