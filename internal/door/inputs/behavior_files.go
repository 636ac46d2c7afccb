package inputs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// addContract adds what a contract names. It reads the contract too, unless a report has supplied it.
func (in *BehaviorCall) addContract(ctx context.Context, name string) (*behaviordoc.Contract, error) {
	if in.GetContract() == nil {
		document, err := workspace.Read(name)
		if err != nil {
			return nil, err
		}
		in.Basis = &pb.ValidateBehaviorRequest_Contract{Contract: document}
	}
	parsed, err := behaviordoc.Parse(ctx, in.GetContract())
	if err != nil {
		return nil, explainUnreadable(in.GetContract(), err)
	}
	folder := filepath.Dir(in.GetContract().GetPath())
	if err := in.addFixtures(folder, parsed.Fixtures); err != nil {
		return nil, err
	}
	return parsed, in.addNamedOpenAPI(ctx, folder, parsed.OpenAPI)
}

// explainUnreadable masks a refusal that quotes a contract. Which variables that
// allows is not known, so any whose name it holds counts as a secret.
func explainUnreadable(document *pb.Document, err error) error {
	name := document.GetPath()
	if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
		return refusal.Invalid("%s: a behavior contract is Markdown; give an OpenAPI document with --openapi", name)
	}
	refused, is := errors.AsType[*refusal.Error](err)
	if !is {
		return err
	}
	const shortestSecret = 4
	var secrets redact.Secrets
	text, _ := workspace.Text(document) // What is not text is not quoted.
	for _, entry := range os.Environ() {
		if variable, value, _ := strings.Cut(entry, "="); len(value) >= shortestSecret && strings.Contains(text, variable) {
			secrets.Add(value)
		}
	}
	return refusal.At(refused.Reason, refused.Location, "%s", secrets.Text(refused.Message))
}

// addNamedOpenAPI leaves out a document that is not there, which blocks only the steps that need it.
func (in *BehaviorCall) addNamedOpenAPI(ctx context.Context, folder, name string) error {
	if name == "" {
		return nil
	}
	document, err := in.addOpenAPI(ctx, findOpenAPI(folder, name), name)
	if err == nil {
		in.Files = append(in.Files, document)
	} else if !workspace.IsMissing(err) {
		return err
	}
	return nil
}

// findOpenAPI looks for the document that a contract names in the contract's folder, and then in the working one.
func findOpenAPI(folder, name string) string {
	place := filepath.FromSlash(openapi.CleanPath(name))
	if _, err := os.Stat(filepath.Join(folder, place)); err == nil && !filepath.IsAbs(place) {
		return filepath.Join(folder, place)
	}
	return place
}

// addOpenAPI reads the document at place, and adds the files that it refers to.
// All are named as if it lay at name, which is where the service looks.
func (in *BehaviorCall) addOpenAPI(ctx context.Context, place, name string) (*pb.Document, error) {
	if err := in.gatherer.confine(place); err != nil {
		return nil, err
	}
	document, err := workspace.Read(place)
	if err != nil {
		return nil, err
	}
	files, err := in.gatherer.referencedFiles(ctx, document)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		in.Read = append(in.Read, file.GetPath())
		if relative, err := filepath.Rel(filepath.Dir(place), file.GetPath()); err == nil {
			file.Path = path.Join(path.Dir(openapi.CleanPath(name)), filepath.ToSlash(relative))
		}
	}
	in.Files, in.Read, document.Path = append(in.Files, files...), append(in.Read, place), name
	return document, nil
}

// addFixtures reads only within the folder.
// It leaves out what is missing or leads out of it; the service then blocks the clauses that need it.
func (in *BehaviorCall) addFixtures(folder string, names []string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return refusal.Invalid("%s: no such folder", folder)
	}
	defer root.Close()
	size := 0
	add := func(name string, _ fs.DirEntry, _ error) error {
		file, err := workspace.ReadIn(root, name)
		if size += len(file.GetData()); size > server.MaxRequestBytes {
			return refusal.Invalid("the fixtures pass the limit of %d MiB for a request", server.MaxRequestBytes>>20)
		}
		if workspace.IsTooLarge(err) {
			return err
		} else if err == nil {
			in.Files = append(in.Files, file)
		}
		return nil
	}
	for _, name := range names {
		if err := fs.WalkDir(root.FS(), name, add); err != nil {
			return err
		}
	}
	return nil
}

func (in *BehaviorCall) addVariables(names []string) error {
	in.Env = map[string]string{}
	for _, name := range names {
		value, isSet := os.LookupEnv(name)
		if !utf8.ValidString(value) {
			return refusal.Invalid("the value of $%s is not UTF-8 text", name)
		}
		if isSet {
			in.Env[name] = value
		}
	}
	return nil
}
