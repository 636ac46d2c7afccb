package proc

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Listening gives the loopback addresses at which the process and its group
// take TCP connections. Only Linux tells; elsewhere known is false.
func (p *Process) Listening() (addresses []string, known bool) {
	sockets := groupSockets(p.pid)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		content, err := os.ReadFile(table)
		known = known || err == nil
		for line := range strings.Lines(string(content)) {
			const local, state, inode, listening = 1, 3, 9, "0A"
			fields := strings.Fields(line)
			if len(fields) > inode && fields[state] == listening && sockets["socket:["+fields[inode]+"]"] {
				addresses = append(addresses, loopbackAddresses(fields[local])...)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses), known
}

// groupSockets gives what the processes of a group have open. Any of them may end meanwhile.
func groupSockets(group int) map[string]bool {
	open := map[string]bool{}
	for _, process := range processes() {
		if _, own := parentAndGroup(process); own != strconv.Itoa(group) {
			continue
		}
		descriptors, _ := filepath.Glob(process + "/fd/*")
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			open[target] = true
		}
	}
	return open
}

// processes gives the folder of each process. Only Linux has them.
func processes() []string {
	folders, _ := filepath.Glob("/proc/[0-9]*") // The pattern is sound.
	return folders
}

// parentAndGroup gives two ids, which are empty for a process that has ended.
func parentAndGroup(process string) (parent, group string) {
	stat, _ := os.ReadFile(process + "/stat")
	// After the name, which may hold anything, come the state, the parent and the group.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 3 {
		return "", ""
	}
	return fields[1], fields[2]
}

// loopbackAddresses reads the kernel's HOST:PORT, in hexadecimal words of the machine's byte order.
func loopbackAddresses(local string) []string {
	hostDigits, portDigits, _ := strings.Cut(local, ":")
	raw, _ := hex.DecodeString(hostDigits)
	port, _ := strconv.ParseUint(portDigits, 16, 16)
	for i := 0; i+4 <= len(raw); i += 4 {
		binary.NativeEndian.PutUint32(raw[i:], binary.BigEndian.Uint32(raw[i:]))
	}
	host, _ := netip.AddrFromSlice(raw)
	switch host = host.Unmap(); {
	case host == netip.IPv4Unspecified():
		host = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	case host == netip.IPv6Unspecified():
		// Such a socket takes IPv4 too, and a container may have no IPv6 loopback.
		return []string{"127.0.0.1:" + strconv.FormatUint(port, 10), netip.AddrPortFrom(netip.IPv6Loopback(), uint16(port)).String()}
	case !host.IsLoopback():
		return nil
	}
	return []string{netip.AddrPortFrom(host, uint16(port)).String()}
}
