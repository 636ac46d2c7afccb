package proc

import (
	"context"
	"net/netip"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/net"
)

// Listening gives the loopback addresses at which the process and its group
// take TCP connections. Known is false if the system does not tell.
func (p *Process) Listening(ctx context.Context) (addresses []string, known bool) {
	members := groupMembers(ctx, int32(p.pid))
	known = len(members) == 0
	for _, member := range members {
		sockets, err := net.ConnectionsPidWithoutUidsWithContext(ctx, "tcp", member)
		known = known || err == nil // Any member may end meanwhile.
		for _, socket := range sockets {
			if socket.Status == "LISTEN" {
				addresses = append(addresses, loopbackAddresses(socket)...)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses), known
}

func loopbackAddresses(socket net.ConnectionStat) []string {
	at := func(host netip.Addr) string { return netip.AddrPortFrom(host, uint16(socket.Laddr.Port)).String() }
	host, _ := netip.ParseAddr(socket.Laddr.IP)
	ipv4 := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	switch host = host.Unmap(); {
	case host.IsLoopback():
		return []string{at(host)}
	case !host.IsUnspecified() && socket.Laddr.IP != "*": // macOS writes a star for every address.
		return nil
	case socket.Family == syscall.AF_INET:
		return []string{at(ipv4)}
	}
	// Such a socket takes IPv4 too, and a container may have no IPv6 loopback.
	return []string{at(ipv4), at(netip.IPv6Loopback())}
}
