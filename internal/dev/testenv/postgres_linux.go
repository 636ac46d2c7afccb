package testenv

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// serverUser gives nobody in place of root, as whom PostgreSQL will not run, and otherwise nil.
func serverUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, badUser := strconv.ParseUint(nobody.Uid, 10, 32)
	gid, badGroup := strconv.ParseUint(nobody.Gid, 10, 32)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(badUser, badGroup)
}

func giveToServer(folder string) error {
	owner, err := serverUser()
	if owner == nil || err != nil {
		return err
	}
	return os.Chown(folder, int(owner.Uid), int(owner.Gid))
}

// runAsServer also ends the command with a test that is killed before its cleanup.
func runAsServer(command *exec.Cmd) error {
	owner, err := serverUser()
	command.SysProcAttr = &syscall.SysProcAttr{Credential: owner, Pdeathsig: syscall.SIGQUIT}
	return err
}
