package checkout

import (
	"cmp"
	"net"
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/base/refusal"
)

// Source is a folder of a commit that may be fetched. Only Permit makes one.
type Source struct {
	url, scheme, host, port, path string
	commit, folder                string
}

// The forms are narrow, so that git, curl and ssh cannot read another host in a URL than Permit did.
const (
	userForm = `(?:(\w[\w.-]*)@)?`
	hostForm = `(\w[\w.-]*|\[[0-9A-Fa-f:.]+\])`
)

type patterns struct{ url, scp, hash, number *regexp.Regexp }

var forms = sync.OnceValue(func() patterns {
	return patterns{
		url: regexp.MustCompile(`^(https|http|ssh|git)://` + userForm + hostForm +
			`(?::([1-9]\d{0,4}))?(/(?:[\w.~+/-]|%[2-9A-Fa-f][0-9A-Fa-f])*)$`),
		scp:    regexp.MustCompile(`^` + userForm + hostForm + `:(/?[\w.~][\w.~+/-]*)$`),
		hash:   regexp.MustCompile(`^(?i:[0-9a-f]{40}|[0-9a-f]{64})$`),
		number: regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)\.?$`),
	}
})

var (
	// The URL is never repeated, since it may hold a password.
	errURL = refusal.At(refusal.RequestInvalid, nil,
		"the repository's URL must be https://HOST/PATH, http://HOST/PATH, git://HOST/PATH, "+
			"ssh://USER@HOST/PATH or USER@HOST:PATH, with no credential or query")
	errCommit = refusal.At(refusal.RequestInvalid, nil, "the commit must be a full hash, as `git rev-parse HEAD` prints it")
)

// Permit reads a request's source and holds it to the rules. It looks up no name.
func Permit(rules egress.Rules, given *pb.GitSource) (Source, error) {
	s, err := permitFolder(rules, given)
	if err != nil {
		return Source{}, err
	}
	if !forms().hash.MatchString(given.GetCommit()) {
		return Source{}, errCommit
	}
	s.commit = strings.ToLower(given.GetCommit())
	return s, nil
}

// PermitName is Permit for a caller who fetches nothing, and so needs no commit. It gives the source's Name.
func PermitName(rules egress.Rules, given *pb.GitSource) (string, error) {
	s, err := permitFolder(rules, given)
	return s.Name(), err
}

func permitFolder(rules egress.Rules, given *pb.GitSource) (Source, error) {
	if len(rules) == 0 {
		return Source{}, refusal.At(refusal.GitForbidden, nil, "this call fetches a repository, and the server was not started with --allow-git")
	}
	s, isURL := readURL(given.GetUrl())
	if !isURL {
		return Source{}, errURL
	}
	if ip, notIP := netip.ParseAddr(s.host); notIP == nil {
		if err := egress.PermitIP(ip); err != nil {
			return Source{}, refusal.At(refusal.GitForbidden, nil, "%v", err)
		}
	}
	if rules.Permit(s.address()) != nil {
		return Source{}, refusal.At(refusal.GitForbidden, nil, "no --allow-git names %s", s.address())
	}
	if s.folder = path.Clean(given.GetFolder()); !filepath.IsLocal(s.folder) {
		return Source{}, errOutside(given.GetFolder())
	}
	return s, nil
}

func errOutside(folder string) error {
	return refusal.In(refusal.WorkspaceForbidden, folder, "is not among the files of the repository")
}

func readURL(text string) (s Source, isURL bool) {
	var user string
	if parts := forms().url.FindStringSubmatch(text); parts != nil {
		s.scheme, user, s.host, s.port, s.path = parts[1], parts[2], parts[3], parts[4], parts[5]
	} else if parts = forms().scp.FindStringSubmatch(text); parts != nil {
		s.scheme, user, s.host, s.path = "ssh", parts[1], parts[2], parts[3]
		// C:/code and file:/code are meant as paths.
		if user == "" && (len(s.host) == 1 || slices.Contains([]string{"file", "http", "https", "ssh", "git"}, s.host)) {
			return s, false
		}
	} else {
		return s, false
	}
	isBracketed := s.host[0] == '['
	s.url, s.host = text, strings.ToLower(strings.Trim(s.host, "[]"))
	s.port = cmp.Or(s.port, map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418"}[s.scheme])
	_, badPort := strconv.ParseUint(s.port, 10, 16)
	// Resolvers take 0x7f.1 and its like for addresses, which the rules would take for names.
	_, notIP := netip.ParseAddr(s.host)
	isPlainHost := notIP == nil || !isBracketed && !forms().number.MatchString(s.host)
	// Over ssh and git, git decodes a URL before it looks for the host.
	return s, badPort == nil && isPlainHost && (user == "" || s.scheme == "ssh") && (s.isHTTP() || !strings.Contains(s.path, "%"))
}

func (s Source) isHTTP() bool { return strings.HasPrefix(s.scheme, "http") }

func (s Source) address() string { return net.JoinHostPort(s.host, s.port) }

// Name is the same for every commit of one folder of one repository.
func (s Source) Name() string {
	repository := strings.TrimSuffix(strings.Trim(s.path, "/"), ".git")
	return s.scheme + "://" + s.address() + "/" + repository + "#" + s.folder
}

// pin refuses a name that leads to a forbidden address. Its setting holds git
// to the addresses that were checked, which it can only be over HTTP.
func (s Source) pin(addresses []netip.Addr) (setting string, err error) {
	var written []string
	for _, ip := range addresses {
		if egress.PermitIP(ip) != nil {
			return "", refusal.At(refusal.GitForbidden, nil, "%s is not allowed: it leads to a link-local, multicast or metadata address", s.host)
		}
		written = append(written, strings.TrimSuffix(net.JoinHostPort(ip.Unmap().String(), ""), ":"))
	}
	return "http.curloptResolve=" + s.address() + ":" + strings.Join(written, ","), nil
}
