package contain

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const terminals = "/dev/pts"

var deviceLinks = map[string]string{
	"/dev/fd": "/proc/self/fd", "/dev/stdin": "/proc/self/fd/0", "/dev/stdout": "/proc/self/fd/1", "/dev/stderr": "/proc/self/fd/2",
	"/dev/ptmx": "pts/ptmx",
}

// mount is a part of the machine's file tree, which is held open until it has its place in the view.
type mount struct {
	descriptor      int
	isDir, isLocked bool
}

// enterView swaps the machine's file tree for one that holds only the plan's paths. That denies
// what Landlock cannot: to change a file's mode or times, and to connect to a socket file.
func (p *plan) enterView() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	mounts, err := p.holdMounts()
	if err != nil {
		return err
	}
	layer, noLayer := p.holdLayer()
	// From here on, no link that a command has left can lead out of the view.
	if err := enterEmptyRoot(p.View); err != nil {
		return err
	}
	frames, err := placeAll(mounts)
	if err != nil {
		return err
	}
	if noLayer == nil {
		_ = layer.place(p.Layer.At) // It only saves time.
	}
	for _, links := range []map[string]string{p.Links, deviceLinks} {
		for name, target := range links {
			_ = os.MkdirAll(filepath.Dir(name), 0o755)
			_ = os.Symlink(target, name) // It is there already if its folder is mounted.
		}
	}
	if os.Mkdir(terminals, 0o755) == nil {
		_ = unix.Mount("devpts", terminals, "devpts", 0, "newinstance,ptmxmode=0666") // Few commands need a terminal.
	}
	for _, frame := range frames {
		err = errors.Join(err, unix.MountSetattr(unix.AT_FDCWD, frame, 0, readOnly))
	}
	return os.NewSyscallError("mount_setattr", err)
}

var readOnly = &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}

// placeAll gives the frames: mounts that hold only the folders on the way to others, and are to be made read-only.
func placeAll(mounts map[string]mount) (frames []string, err error) {
	frames = []string{"/"}
	for _, path := range slices.Sorted(maps.Keys(mounts)) {
		if below, isInTmp := strings.CutPrefix(path, "/tmp/"); isInTmp {
			first, _, _ := strings.Cut(below, "/")
			frame := "/tmp/" + first
			if _, isMounted := mounts[frame]; !isMounted && !slices.Contains(frames, frame) {
				_ = os.Mkdir(frame, 0o755) // An earlier command may have left it.
				frames, err = append(frames, frame), mountEmpty(frame)
			}
		}
		if err := errors.Join(err, mounts[path].place(path)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return frames, nil
}

func mountEmpty(over string) error {
	return os.NewSyscallError("mount", unix.Mount("tmpfs", over, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0755"))
}

func (p *plan) holdMounts() (map[string]mount, error) {
	mounts := map[string]mount{}
	var failures error
	hold := func(from, path string, isLocked bool) {
		info, err := os.Lstat(from)
		if err != nil || info.Mode()&os.ModeSymlink != 0 {
			return
		}
		descriptor, err := unix.OpenTree(unix.AT_FDCWD, from,
			unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_SYMLINK_NOFOLLOW)
		if err == nil {
			mounts[path] = mount{descriptor, info.IsDir(), isLocked}
		} else if !errors.Is(err, unix.ENOENT) {
			failures = errors.Join(failures, &os.PathError{Op: "open_tree", Path: from, Err: err})
		}
	}
	for _, path := range slices.Concat(p.Read, deviceFiles) {
		hold(path, path, true)
	}
	for _, path := range p.Write {
		hold(path, path, false)
	}
	for _, path := range sharedFolders {
		hold(filepath.Join(p.View, path), path, false)
	}
	return mounts, failures
}

// holdLayer fails where there is nothing to show beneath, or the kernel or the disk allows no overlay.
func (p *plan) holdLayer() (mount, error) {
	if p.Layer.Beneath == "" {
		return mount{}, os.ErrNotExist
	}
	work, err := os.MkdirTemp(p.View, "work")
	if err != nil {
		return mount{}, err
	}
	overlay, err := unix.Fsopen("overlay", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return mount{}, err
	}
	err = errors.Join(unix.FsconfigSetString(overlay, "lowerdir", p.Layer.Beneath), unix.FsconfigSetString(overlay, "workdir", work),
		unix.FsconfigSetString(overlay, "upperdir", filepath.Join(p.View, layerFolder)),
		// Without volatile, the end of each command would wait for the whole disk.
		unix.FsconfigSetFlag(overlay, "userxattr"), unix.FsconfigSetFlag(overlay, "volatile"), unix.FsconfigCreate(overlay))
	if err != nil {
		return mount{}, err
	}
	descriptor, err := unix.Fsmount(overlay, unix.FSMOUNT_CLOEXEC, 0)
	return mount{descriptor: descriptor, isDir: true}, err
}

func enterEmptyRoot(over string) error {
	if err := mountEmpty(over); err != nil {
		return err
	}
	if err := os.Chdir(over); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	return os.NewSyscallError("umount", unix.Unmount(".", unix.MNT_DETACH))
}

func (m mount) place(path string) error {
	if m.isLocked {
		if err := unix.MountSetattr(m.descriptor, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, readOnly); err != nil {
			return os.NewSyscallError("mount_setattr", err)
		}
	}
	// If these fail, so does the move.
	if _ = os.MkdirAll(filepath.Dir(path), 0o755); m.isDir {
		_ = os.Mkdir(path, 0o755)
	} else {
		_ = unix.Mknod(path, unix.S_IFREG|0o644, 0)
	}
	return os.NewSyscallError("move_mount", unix.MoveMount(m.descriptor, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH))
}
