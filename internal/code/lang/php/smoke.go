package php

import (
	"context"
	"encoding/json"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const frontController = "public/index.php"

var laravelHealth = lazy.Regexp(`(?m)^\s*health:\s*['"](/[\w/-]*)`)

// programs gives the commands of composer.json that are PHP, and the consoles of Laravel and Symfony.
func (p *project) programs() []string {
	named := []string{""}
	if json.Unmarshal(p.composer.Bin, &named[0]) != nil {
		_ = json.Unmarshal(p.composer.Bin, &named) // Most packages have none.
	}
	all := lists.DistinctBy(lists.Map(append(named, "artisan", "bin/console"), path.Clean), path.Clean)
	return lists.Filter(all, func(name string) bool { return p.Code.Has(p.File(name)) && strings.Contains(p.Text(name), "<?php") })
}

// health gives the server's health routes, or nil if it is not to be started. Laravel's pages need a key and a database.
func (p *project) health() []string {
	if match := laravelHealth().FindStringSubmatch(p.Text("bootstrap/app.php")); match != nil && p.First(frontController) != "" {
		return match[1:]
	}
	paths := toolchain.HealthPaths(p.Project, lists.Map(p.files, p.File))
	if p.First(frontController) == "" || p.First("artisan") != "" && len(paths) == 0 {
		return nil
	}
	return paths
}

// Smoke serves public/index.php, and runs each command with --help. A library that built passes.
func (Toolchain) Smoke(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	programs, health := p.programs(), p.health()
	if programs == nil && health == nil {
		return toolchain.Outcome{Tool: "a library, and it builds"}
	}
	if blocked := p.notInstalled(); blocked != "" {
		return toolchain.Outcome{Blocked: blocked}
	}
	var outcomes []toolchain.Outcome
	if health != nil {
		// Where errors are displayed, a page that crashes answers 200.
		args := []string{"php", "-ddisplay_errors=0", "-S", "127.0.0.1:{port}", "-t", "public", frontController}
		server := toolchain.Server{Command: proc.Command{Args: args, Dir: p.RunFolder(".")}, HealthPaths: health}
		outcomes = append(outcomes, toolchain.ProbeServer(ctx, p.Project, server).At(p.File(frontController), 1))
	}
	for _, program := range programs {
		command := proc.Command{Args: []string{"php", "./" + program}, Dir: p.RunFolder(".")}
		outcomes = append(outcomes, toolchain.ProbeHelp(ctx, p.Project, command).At(p.File(program), 1))
	}
	return toolchain.Join(outcomes...)
}
