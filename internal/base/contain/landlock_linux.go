package contain

import (
	"fmt"
	"os"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const (
	readFile  = ll.AccessFSExecute | ll.AccessFSReadFile
	writeFile = ll.AccessFSWriteFile | ll.AccessFSTruncate
	devices   = ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	// everything is what Landlock could deny by Linux 6.2. Truncating came last.
	everything = ll.AccessFSTruncate<<1 - 1
)

// deviceFiles lack /dev/tty, by which a command would reach the operator's terminal.
var deviceFiles = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

// restrict holds this thread, and so the program that it becomes, to the plan.
func (p *plan) restrict() error {
	ruleset, err := p.ruleset(everything, ll.ScopeSignal|ll.ScopeAbstractUnixSocket)
	if err != nil {
		ruleset, err = p.ruleset(everything, 0)
	}
	if err != nil && p.View != "" { // Its read-only mounts deny truncating.
		ruleset, err = p.ruleset(everything&^ll.AccessFSTruncate, 0)
	}
	if err != nil {
		return fmt.Errorf("the kernel's Landlock cannot be used: %w", err)
	}
	defer unix.Close(ruleset)
	// With no capability and no way to gain one, root too is held.
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return os.NewSyscallError("capset", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	return os.NewSyscallError("landlock_restrict_self", ll.LandlockRestrictSelf(ruleset, 0))
}

func (p *plan) ruleset(handled landlock.AccessFSSet, scoped landlock.ScopedSet) (int, error) {
	var rules []landlock.Rule
	allow := func(access landlock.AccessFSSet, paths ...string) {
		for _, path := range paths {
			switch info, err := os.Lstat(path); {
			case err != nil, info.Mode()&os.ModeSymlink != 0:
			case info.IsDir():
				rules = append(rules, landlock.PathAccess(access&handled, path).IgnoreIfMissing())
			default:
				rules = append(rules, landlock.PathAccess(access&handled&(readFile|writeFile), path).IgnoreIfMissing())
			}
		}
	}
	allow(readFile|ll.AccessFSReadDir, p.Read...)
	allow(readFile|writeFile, deviceFiles...)
	if p.View == "" {
		allow(ll.AccessFSReadDir, p.List...)
		allow(everything&^devices, p.Write...)
	} else {
		allow(ll.AccessFSReadDir, "/")
		allow(everything&^devices, slices.Concat(p.Write, sharedFolders, []string{terminals})...)
	}
	ruleset, _, err := landlock.Config{HandledAccessFS: handled, Scoped: scoped}.NewRulesetFD(rules...)
	return ruleset, err
}
