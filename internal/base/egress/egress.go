// Package egress is the only way that Referee dials a target.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrForbidden marks a connection that was not tried.
var ErrForbidden = errors.New("not allowed")

// Anywhere is the rule that allows every target.
const Anywhere = "*"

// Rules lists the targets that may be dialled. The zero value allows none.
// A rule is a host, a host and port, a URL, a *.domain, a range of addresses, or Anywhere.
type Rules []string

// Validate says which rule cannot be read.
func (r Rules) Validate() error {
	for _, rule := range r {
		if _, err := netip.ParsePrefix(rule); err == nil {
			continue
		}
		host, port := splitRule(rule)
		if host == "" || strings.ContainsAny(host, " /") || port != "*" && strings.Trim(port, "0123456789") != "" {
			return fmt.Errorf("%q is no host, host:port, URL or range of addresses", rule)
		}
	}
	return nil
}

func splitRule(rule string) (host, port string) {
	if address, err := url.Parse(rule); err == nil && strings.Contains(rule, "://") {
		rule = Address(address)
	}
	if host, port, err := net.SplitHostPort(rule); err == nil {
		return strings.ToLower(host), port
	}
	return strings.ToLower(strings.Trim(rule, "[]")), ""
}

// Address gives the host and port of a URL.
func Address(target *url.URL) string {
	port := target.Port()
	if port == "" {
		port = map[string]string{"https": "443", "wss": "443", "http": "80", "ws": "80"}[target.Scheme]
	}
	return net.JoinHostPort(strings.ToLower(target.Hostname()), port)
}

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && Address(a) == Address(b) }

// Permit says whether a host and port may be dialled, without looking the name up.
func (r Rules) Permit(address string) error {
	host, port := splitRule(address)
	ip, notIP := netip.ParseAddr(host)
	if notIP == nil {
		if err := PermitIP(ip); err != nil {
			return err
		}
	}
	allows := func(rule string) bool {
		if prefix, err := netip.ParsePrefix(rule); err == nil {
			return notIP == nil && prefix.Contains(ip.Unmap())
		}
		ruleHost, rulePort := splitRule(rule)
		domain, isWildcard := strings.CutPrefix(ruleHost, "*")
		return (rulePort == "" || rulePort == "*" || rulePort == port) &&
			(ruleHost == host || isWildcard && (domain == "" || domain[0] == '.' && strings.HasSuffix(host, domain)))
	}
	if !slices.ContainsFunc(r, allows) {
		return fmt.Errorf("%s is %w: no --allow-target names it", address, ErrForbidden)
	}
	return nil
}

// PermitIP refuses the addresses where clouds serve a machine's credentials, whatever the rules say.
func PermitIP(ip netip.Addr) error {
	ip = ip.Unmap().WithZone("")
	if ip.IsLinkLocalUnicast() || ip.IsMulticast() || slices.Contains([]string{"fd00:ec2::254", "100.100.100.200"}, ip.String()) {
		return fmt.Errorf("%s is %w: it is a link-local, multicast or metadata address", ip, ErrForbidden)
	}
	return nil
}

// Dialer opens connections.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// To gives a dialer for one target and no other. It checks the address that
// the name resolves to at each connection, since that can change.
func (r Rules) To(target *url.URL) (Dialer, error) {
	only := Address(target)
	if err := r.Permit(only); err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: 5 * time.Second, Control: func(_, resolved string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return PermitIP(address.Addr())
	}}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.EqualFold(address, only) {
			return nil, fmt.Errorf("%s is %w: it is not the target", address, ErrForbidden)
		}
		return dialer.DialContext(ctx, network, address)
	}, nil
}
