package containment

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
)

// registrySettings are the files in which an operator names a mirror, a proxy or a certificate authority.
var registrySettings = strings.Fields(`.npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pip/pip.conf .pip/pip.conf
	.config/uv/uv.toml .config/pypoetry/config.toml .m2/settings.xml .gradle/gradle.properties .cargo/config.toml .config/go/env
	.nuget/NuGet/NuGet.Config .gemrc .bundle/config .config/composer/config.json`)

var (
	comment = lazy.Regexp(`(?s)<!--.*?-->|(?m:^\s*[#;][^\n]*)`)
	// credential matches an address with its user, a setting whose name says that it is secret, and one of Bundler's for a host.
	credential = lazy.Regexp(`(?i)://[^/\s]*@|(auth(token|ident)?|token|passw(or)?d|passphrase|secret\w*|key)["']?\s*[=:>]|<server>|` +
		`<(packageSourceCredentials|apikeys)>|password"\s+value|(?m:^BUNDLE_\S*__\S*: ` +
		`+(?:"[^"/]+"|[^"/\s]+)\s*$)|"(http-basic|bearer|\w+-(oauth|token))"`)
)

// gitSettings let git read a repository of another user, which is harmless when it is contained, and let tests commit.
const gitSettings = "[safe]\n\tdirectory = *\n[user]\n\tname = Referee\n\temail = referee@localhost\n"

// furnishHome decides what a run's home starts with. Each file of the folder given stands in for the operator's of its name.
func (c *Containment) furnishHome(ctx context.Context, home, given string) error {
	files := map[string][]byte{".gitconfig": []byte(gitSettings)}
	if err := readFiles(given, files); err != nil {
		return fmt.Errorf("--run-home: %w", err)
	}
	for i, path := range inHome(home, registrySettings) {
		content, err := os.ReadFile(path)
		switch content = comment().ReplaceAll(content, nil); {
		case err != nil, files[registrySettings[i]] != nil:
		case credential().Match(bytes.ReplaceAll(content, []byte("<add key="), nil)): // Every setting of NuGet begins so.
			c.Warnings = append(c.Warnings, path+" may hold a credential, so runs do not get it; give them their own with --run-home")
		default:
			files[registrySettings[i]] = content
		}
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		c.Rules.Home = append(c.Rules.Home, contain.HomeEntry{Name: name, Content: files[name]})
	}
	for i, path := range inHome(home, homeTools) {
		isGiven := slices.ContainsFunc(names, func(name string) bool { return contain.IsWithin(homeTools[i], name) })
		if _, err := os.Stat(path); err == nil && !isGiven {
			c.Rules.Home = append(c.Rules.Home, contain.HomeEntry{Name: homeTools[i], Link: path})
		}
	}
	c.Rules.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	c.shareCaches(ctx, home)
	return nil
}

func readFiles(folder string, files map[string][]byte) error {
	if folder == "" {
		return nil
	}
	tree := os.DirFS(folder)
	return fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if info, _ := fs.Stat(tree, name); err == nil && info != nil && info.Mode().IsRegular() {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
}

// shareCaches lets runs read the packages that the operator has fetched. What a run fetches itself goes with it.
func (c *Containment) shareCaches(ctx context.Context, home string) {
	cargo := filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo")), "registry")
	c.Rules.Caches = map[string]string{
		contain.MavenCache: filepath.Join(home, ".m2", "repository"),
		contain.CargoIndex: filepath.Join(cargo, "index"), contain.CargoCache: filepath.Join(cargo, "cache"),
	}
	c.Rules.Readable = slices.AppendSeq(c.Rules.Readable, maps.Values(c.Rules.Caches))

	// Go may not be installed.
	result, _ := proc.Run(ctx, proc.Command{Args: []string{"go", "env", "GOCACHE", "GOMODCACHE", "GOPROXY"}, Dir: "/"})
	builds, rest, _ := strings.Cut(strings.TrimSpace(result.Stdout), "\n")
	modules, proxies, _ := strings.Cut(rest, "\n")
	if !filepath.IsAbs(modules) {
		return
	}
	if filepath.IsAbs(builds) {
		c.Rules.Caches[contain.GoBuilds], c.Rules.Readable = builds, append(c.Rules.Readable, builds)
	}
	// Go's cache of downloads has the form of a proxy.
	downloads := filepath.Join(modules, "cache", "download")
	own := os.Getenv("GOPROXY")
	if proc.Inherited(ctx, "GOPROXY") != own || own == "" && credential().MatchString(proxies) {
		c.Warnings = append(c.Warnings, "GOPROXY may hold a credential, so runs fetch no Go module; set it, and add --pass-env GOPROXY")
		proxies = "off"
	}
	c.Rules.Readable = append(c.Rules.Readable, downloads)
	c.Rules.Env = append(c.Rules.Env, "GOPROXY="+(&url.URL{Scheme: "file", Path: downloads}).String()+","+proxies)
}
