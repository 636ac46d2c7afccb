package openapi

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// file is one parsed document of a request.
type file struct {
	path string
	root *yamltree.Node
	// labels holds schemas by "#" + $anchor and by $id. It is made on first use.
	labels map[string]*yamltree.Node
}

func (f *file) labelled(label string) *yamltree.Node {
	if f.labels == nil {
		f.labels = map[string]*yamltree.Node{}
		eachString(f.root, func(owner *yamltree.Node, key, value string) {
			switch key {
			case "$anchor", "$dynamicAnchor":
				f.labels["#"+value] = owner
			case "$id":
				f.labels[strings.TrimSuffix(value, "#")] = owner
			}
		})
	}
	return f.labels[label]
}

// eachString visits every mapping entry under node whose value is a string.
func eachString(node *yamltree.Node, visit func(owner *yamltree.Node, key, value string)) {
	for key, value := range node.Pairs() {
		if value.IsString() {
			visit(node, key.Value, value.Value)
		}
		eachString(value, visit)
	}
	for _, item := range node.Items() {
		eachString(item, visit)
	}
}

// resolver finds what references name, among the files of the request only.
type resolver struct {
	given  map[string]*pb.Document
	parsed map[string]*file
	// indexes keep lookups in large mappings, such as components.schemas, constant.
	indexes map[*yamltree.Node]map[string]int
}

func newResolver(main *file, files []*pb.Document) *resolver {
	r := &resolver{
		given:   map[string]*pb.Document{},
		parsed:  map[string]*file{CleanPath(main.path): main},
		indexes: map[*yamltree.Node]map[string]int{},
	}
	for _, document := range files {
		r.given[CleanPath(document.GetPath())] = document
	}
	return r
}

// resolve gives the target, or the cause why there is none.
func (r *resolver) resolve(ctx context.Context, ref Value, scope *yamltree.Node) (target object, cause string, err error) {
	address, fragment, _ := strings.Cut(ref.Value, "#")
	fragment = unescape(fragment)
	if address == "" {
		if scope != nil {
			if target, cause = r.inside(Value{scope, ref.file}, fragment); cause == "" {
				return target, "", nil
			}
		}
		target, cause = r.inside(Value{ref.file.root, ref.file}, fragment)
		return target, cause, nil
	}
	if schema := ref.file.labelled(absoluteID(scope, address)); schema != nil {
		target, cause = r.inside(Value{schema, ref.file}, fragment)
		return target, cause, nil
	}
	name, isFile := referencedFile(ref.file.path, address)
	if !isFile {
		return object{}, address + " is a URL, and Referee fetches nothing", nil
	}
	if r.parsed[name] == nil {
		if r.given[name] == nil {
			return object{}, fmt.Sprintf("the file %s is missing or outside the workspace", name), nil
		}
		if r.parsed[name], err = parseFile(ctx, r.given[name]); err != nil {
			return object{}, "", err
		}
	}
	target, cause = r.inside(Value{r.parsed[name].root, r.parsed[name]}, fragment)
	return target, cause, nil
}

// inside finds a JSON pointer or an anchor from base.
func (r *resolver) inside(base Value, fragment string) (target object, cause string) {
	target = object{Value: base, at: base.Node}
	if !base.Exists() {
		return target, base.file.path + " is empty"
	}
	if fragment != "" && fragment[0] != '/' {
		node := base.file.labelled("#" + fragment)
		if node == nil {
			return target, "no schema has the $anchor " + strconv.Quote(fragment)
		}
		return object{Value: Value{node, base.file}, at: node, field: "#" + fragment}, ""
	}
	for _, token := range strings.Split(fragment, "/")[1:] {
		token = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
		if target.Len() < smallMap && target.Get("$id").IsString() {
			target.scope = target.Node
		}
		target.at, target.Node = r.child(target.Node, token)
		if target.Node == nil {
			return target, fmt.Sprintf("%s has no %q under #/%s", path.Base(base.file.path), token, strings.ReplaceAll(target.field, ".", "/"))
		}
		target.field = strings.TrimPrefix(target.field+"."+token, ".")
	}
	return target, ""
}

const smallMap = 32

func (r *resolver) child(node *yamltree.Node, token string) (at, value *yamltree.Node) {
	if node.IsList() {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < node.Len() {
			return node.Content[i], node.Content[i]
		}
		return nil, nil
	}
	if node.Len() < smallMap {
		return node.Entry(token)
	}
	if r.indexes[node] == nil {
		r.indexes[node] = make(map[string]int, node.Len())
		for i := 0; i < len(node.Content); i += 2 {
			r.indexes[node][node.Content[i].Value] = i
		}
	}
	if i, ok := r.indexes[node][token]; ok {
		return node.Content[i], node.Content[i+1]
	}
	return nil, nil
}

// absoluteID reads address against the $id of the schema that it stands in.
func absoluteID(scope *yamltree.Node, address string) string {
	if base, err := url.Parse(scope.Get("$id").Text()); err == nil && base.IsAbs() {
		if absolute, err := base.Parse(address); err == nil {
			return absolute.String()
		}
	}
	return address
}

// referencedFile gives the file that address names when written in the file from.
func referencedFile(from, address string) (name string, isFile bool) {
	firstSegment, _, _ := strings.Cut(address, "/")
	if strings.Contains(firstSegment, ":") || strings.HasPrefix(address, "//") {
		return "", false
	}
	if address = unescape(address); path.IsAbs(address) {
		return CleanPath(address), true
	}
	return CleanPath(path.Dir(CleanPath(from)) + "/" + address), true
}

func unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// Gather reads the files that a contract's references name, and those that
// they name. Where read gives no file, the reference is left to dangle.
func Gather(ctx context.Context, contract *pb.Document, read func(name string) (*pb.Document, error)) ([]*pb.Document, error) {
	files, seen := []*pb.Document{contract}, map[string]bool{CleanPath(contract.GetPath()): true}
	for i := 0; i < len(files); i++ {
		for _, name := range referencedFiles(ctx, files[i]) {
			if seen[name] {
				continue
			}
			seen[name] = true
			if file, err := read(name); err != nil {
				return nil, err
			} else if file != nil {
				files = append(files, file)
			}
		}
	}
	return files[1:], nil
}

// referencedFiles lists the files that a document's references name. One that
// cannot be parsed names none: saying why is left to Load.
func referencedFiles(ctx context.Context, document *pb.Document) []string {
	text, err := workspace.Text(document)
	if err != nil || onlyLocalReferences(text) {
		return nil
	}
	root, _ := yamltree.Parse(ctx, document.GetPath(), text)
	var names []string
	eachString(root, func(_ *yamltree.Node, key, value string) {
		address, _, _ := strings.Cut(value, "#")
		if key != "$ref" || address == "" {
			return
		}
		if name, isFile := referencedFile(document.GetPath(), address); isFile {
			names = append(names, name)
		}
	})
	return names
}

// onlyLocalReferences spares the usual contract, which is one file, a second parse.
func onlyLocalReferences(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "$ref")
		if !found {
			return true
		}
		var isKey bool
		if text, isKey = strings.CutPrefix(strings.TrimLeft(rest, "\"' \t\n"), ":"); isKey && !isLocal(text) {
			return false
		}
	}
}

// isLocal reports whether a value plainly starts with "#". Outside quotes, that would be a comment before the value.
func isLocal(value string) bool {
	value = strings.TrimLeft(value, " \t\n")
	if folded, isFolded := strings.CutPrefix(value, ">-\n"); isFolded {
		return strings.HasPrefix(strings.TrimLeft(folded, " "), "#")
	}
	return strings.HasPrefix(value, `"#`) || strings.HasPrefix(value, "'#")
}
